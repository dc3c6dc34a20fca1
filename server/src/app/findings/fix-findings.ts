import { Lines } from '../../core/base/lines';
import { Refusal } from '../../core/base/refusal';
import { reportFinding } from '../../core/findings/finding-report';
import { type FindingToFix, findingsInPrompt, fixPrompt } from '../../core/findings/fix-prompt';
import type { Occurrence } from '../../core/findings/occurrences';
import type { Placer } from '../../core/findings/placement';
import type { Scope } from '../../core/model/change';
import { maskSecrets, maskerFor } from '../../core/secrets/mask';
import { overlay } from '../workspace/criteria-source';
import type { Workspace } from '../workspace/workspace';
import { listFindings } from './list-findings';

const editsShown = 10;

/** A prompt that hands one finding, or without an `id` every blocker, to a coding agent. It writes nothing. */
export async function promptToFix(workspace: Workspace, scope: Scope, id?: string): Promise<string> {
  const { located } = await listFindings(workspace, { scope });
  const wanted = located.findings
    .filter(({ finding, effect, isWithdrawn }) =>
      id === undefined ? effect.kind === 'blocks' && !isWithdrawn : finding.id === id,
    )
    .sort((left, right) => left.finding.priority.localeCompare(right.finding.priority));
  if (wanted.length === 0)
    throw new Refusal(
      'no_finding',
      `${id === undefined ? 'No finding blocks this change' : 'That finding no longer stands'}. Choose one in the Findings view.`,
    );

  const included = wanted.slice(0, findingsInPrompt);
  const saved = await workspace.source.saved(included.flatMap(({ file }) => file ?? []));
  const findings: FindingToFix[] = [];
  for (const occurrence of included) {
    const { file = '', region } = occurrence;
    const content = region && overlay(saved.get(file), workspace.buffers.get(file));
    findings.push(
      content?.kind === 'text'
        ? await withCode(occurrence, content.text, located.placerOf(occurrence))
        : { finding: reportFinding(occurrence), text: undefined, replacements: [] },
    );
  }
  return fixPrompt(findings, wanted.length - included.length);
}

async function withCode(
  occurrence: Occurrence,
  text: string,
  placer: Placer | undefined,
): Promise<FindingToFix> {
  const { file = '', finding } = occurrence;
  // The whole file is scanned, since a few lines from the middle of a key look like no secret.
  const mask = await maskerFor('', new Map([[file, text]]));
  const edits = (finding.suggestion && placer?.editsOf(finding.suggestion)) ?? [];
  const lines = new Lines(text);
  return {
    finding: reportFinding(occurrence),
    text: mask(await maskSecrets(text)),
    // Part of a suggestion would mislead.
    replacements: (edits.length > editsShown ? [] : edits).map(edit => ({
      region: lines.regionOf(edit.span),
      text: mask(edit.text),
    })),
  };
}

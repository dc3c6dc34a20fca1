import { locateFindings } from '../../../app/findings/locate-findings';
import { findFinding } from '../../../app/findings/triage';
import { readHistory } from '../../../app/runs/ledger';
import { actOf } from '../../../app/runs/person';
import { type ReviewTarget, type TargetRequest, openTarget } from '../../../app/workspace/review-target';
import type { Workspace } from '../../../app/workspace/workspace';
import { requireDiscovered } from '../../../core/authoring/interview';
import type { TriageState } from '../../../core/base/levels';
import { Refusal } from '../../../core/base/refusal';
import { type TextEdit, applyEdits, startOfFile } from '../../../core/base/span';
import { precedentsIn } from '../../../core/findings/citations';
import type { Occurrence } from '../../../core/findings/occurrences';
import { judgmentsPath } from '../../../core/formats/kit/judgments';
import { precedentIdPattern, precedentsPath } from '../../../core/formats/kit/precedents';
import { maskSecrets } from '../../../core/secrets/mask';
import { type Ruling, appendJudgment, styleOf, upsertPrecedent } from '../core/write-logs';
import { caseOfFinding } from './case-of-finding';
import { editableText } from './editable-text';

export interface PrecedentRequest extends TargetRequest {
  readonly finding: string;
  /** A precedent's id, or a prefix such as SEC, which takes its next free number. */
  readonly topic: string;
  readonly decision: string;
  readonly title?: string | undefined;
  readonly procedure?: string | undefined;
  /** These two follow from the finding's triage unless they are given. */
  readonly verdict?: Ruling['verdict'] | undefined;
  readonly reason?: string | undefined;
}

export interface DraftedFile {
  readonly path: string;
  /** Absent for a new file. */
  readonly before: string | undefined;
  readonly edits: readonly TextEdit[];
}

export interface PrecedentDraft {
  readonly id: string;
  readonly files: readonly DraftedFile[];
  /** Why no eval case is among the files. */
  readonly noCase: string | undefined;
}

const verdicts: Record<TriageState, Ruling['verdict'] | undefined> = {
  open: undefined,
  accepted: 'reject',
  fixed: 'reject',
  false_positive: 'allow',
  waived: 'allow',
};

export async function openFinding(
  workspace: Workspace,
  request: TargetRequest,
  id: string,
): Promise<{ target: ReviewTarget; found: Occurrence }> {
  const target = await openTarget(workspace, request);
  const { findings } = await locateFindings(target, await readHistory(target), 'change');
  return { target, found: findFinding(findings, id) };
}

/** The judgment, the precedent and its eval case, as one edit that is not yet made. */
export async function draftPrecedent(
  workspace: Workspace,
  request: PrecedentRequest,
): Promise<PrecedentDraft> {
  const { target, found } = await openFinding(workspace, request, request.finding);
  const implied = verdicts[found.triage?.state ?? 'open'];
  const verdict = request.verdict ?? implied;
  if (!verdict)
    throw new Refusal(
      'verdict_required',
      'Say whether such code is allowed: triage the finding first, or pass --verdict.',
    );
  if (request.decision.trim() === '')
    throw new Refusal('usage', 'The decision is blank. Say what a reviewer should do with such code.');
  const act = await actOf(
    workspace.repository,
    request.reason ?? (verdict === implied ? found.triage?.reason : undefined) ?? '',
  );

  const criteria = await workspace.criteria();
  const precedents = precedentsIn(criteria);
  const existing = precedents.find(({ id }) => id === normalised(request.topic));
  const path =
    existing?.file ?? criteria.files.find(({ kind }) => kind === 'precedents')?.path ?? precedentsPath;
  requireDiscovered(path, criteria, await workspace.source.tree());
  const [rules, judgments] = await Promise.all([
    editableText(workspace, path),
    editableText(workspace, judgmentsPath),
  ]);
  // The judgments still hold the ids of withdrawn precedents, which are not given out again.
  const id = idFor(normalised(request.topic), [...precedents.map(each => each.id), judgments].join(' '));
  const evalCase = await caseOfFinding(target, criteria, found, { id, verdict });

  const [decision, title] = [
    await maskSecrets(request.decision),
    await maskSecrets(request.title?.trim() ?? ''),
  ];
  const { finding, file } = found;
  const ruling: Ruling = {
    ...act,
    id,
    verdict,
    decision,
    date: workspace.host.now().toISOString().slice(0, 10),
    title: title || (existing?.title ?? decision.trim().replace(/(\.(\s|$)|。|\n)[^]*/, '')),
    procedure: request.procedure && (await maskSecrets(request.procedure)),
    conflict: `${[finding.source.name, finding.rule_id ?? [], file ?? []].flat().join(', ')}: ${finding.message}`,
    evalCase: typeof evalCase === 'string' ? undefined : evalCase.path,
  };
  const isJapanese =
    (styleOf(rules ?? '') ?? styleOf(judgments ?? ''))?.isJapanese ??
    /^(ja|日本)/i.test(criteria.config.review?.language ?? '');
  const files: DraftedFile[] = [
    { path: judgmentsPath, before: judgments, edits: appendJudgment(judgments ?? '', ruling, isJapanese) },
    { path, before: rules, edits: upsertPrecedent(rules ?? '', ruling, isJapanese) },
  ];
  if (typeof evalCase === 'string') return { id, files, noCase: evalCase };
  const added = {
    path: evalCase.path,
    before: undefined,
    edits: [{ span: startOfFile, text: evalCase.text }],
  };
  return { id, files: [...files, added], noCase: undefined };
}

const normalised = (topic: string): string => topic.normalize('NFKC').trim().toUpperCase();

export const isTopic = (topic: string): boolean =>
  [normalised(topic), `${normalised(topic)}-001`].some(id => precedentIdPattern.test(id));

function idFor(topic: string, used: string): string {
  if (!isTopic(topic))
    throw new Refusal(
      'usage',
      `"${topic}" is not a topic. Give a prefix such as SEC, or an id such as SEC-001.`,
    );
  if (precedentIdPattern.test(topic)) return topic;
  const numbers = (used.match(new RegExp(`(?<=\\b${topic}-)\\d{3,6}`, 'g')) ?? []).map(Number);
  return `${topic}-${String(numbers.reduce((most, each) => Math.max(most, each), 0) + 1).padStart(3, '0')}`;
}

export const textAfter = ({ before = '', edits }: DraftedFile): string => applyEdits(before, edits);

/** Writes every file or, if one cannot be written, puts the others back. */
export async function writePrecedent(workspace: Workspace, { files }: PrecedentDraft): Promise<void> {
  const written: DraftedFile[] = [];
  try {
    for (const file of files) {
      await workspace.files.replace(file.path, textAfter(file));
      written.push(file);
    }
  } catch (error) {
    for (const { path, before } of written)
      await (before === undefined ? workspace.files.remove(path) : workspace.files.replace(path, before));
    throw error;
  } finally {
    workspace.invalidate();
  }
}

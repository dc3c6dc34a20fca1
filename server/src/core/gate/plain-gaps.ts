import { count } from '../base/wording';
import { languageOf } from '../code/languages';
import { runsNothing } from '../evidence/levels';
import type { FindingReport } from '../findings/finding-report';
import type { Progress } from '../review/progress';
import type { Gap } from './unproven';

interface GapFacts {
  readonly gaps: readonly Gap[];
  readonly progress: Progress;
  readonly verdict: { readonly findings: readonly FindingReport[] };
}

/** "Not proved" as an approver reads it. An approval records the unproven scope itself, with its ids. */
export function plainGaps({ gaps, progress, verdict }: GapFacts): string[] {
  const rules = count(progress.selection.rules.filter(({ fires }) => fires).length, 'rule');
  const unreviewed = verdict.findings.some(
    ({ carried, source_kind }) => carried && source_kind === 'reviewer',
  )
    ? `The review was of an earlier version. No reviewer has checked this one against the ${rules} that it fires.`
    : `No reviewer has checked this change against the ${rules} that it fires.`;
  return [
    ...(isUntestedCode(progress) ? ['No test has run on this change.'] : []),
    ...gaps.flatMap(({ code, sentence, pattern }) => {
      if (code === 'test_advice') return [];
      if (code === 'not_reviewed') return unreviewed;
      return pattern?.doesNotProve ? `${pattern.name} cannot prove: ${pattern.doesNotProve}` : sentence;
    }),
  ];
}

/** A test pattern's name for its id. Any other id stays. */
export function patternName(id: string, { selection }: Progress): string {
  const patterns = selection.tests.flatMap(({ selected }) => selected.map(({ pattern }) => pattern));
  return patterns.find(pattern => pattern.id === id)?.name ?? id;
}

function isUntestedCode({ selection, verified }: Progress): boolean {
  const hasRun = verified.some(
    ({ evidence }) =>
      evidence && evidence.result.status !== 'BLOCK' && !runsNothing(evidence.result.evidence_level),
  );
  return !hasRun && selection.risk.paths.some(({ path }) => languageOf(path).isProgram);
}

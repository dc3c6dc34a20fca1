import { count } from '../base/wording';
import { languageOf } from '../code/languages';
import { runsNothing } from '../evidence/levels';
import type { FindingReport } from '../findings/finding-report';
import type { TestAdvice } from '../model/test-report';
import type { Progress } from '../review/progress';

interface GapFacts {
  readonly unproven: readonly string[];
  readonly advice: TestAdvice;
  readonly progress: Progress;
  readonly verdict: { readonly findings: readonly FindingReport[] };
}

/** "Not proved" as the editor shows it. An approval records the unproven scope itself, with its ids. */
export function plainGaps({ unproven, advice, progress, verdict }: GapFacts): string[] {
  const rules = count(progress.selection.rules.filter(({ fires }) => fires).length, 'rule');
  const unreviewed = verdict.findings.some(
    ({ carried, source_kind }) => carried && source_kind === 'reviewer',
  )
    ? `The review was of an earlier version. No reviewer has checked this one against the ${rules} that it fires.`
    : `No reviewer has checked this change against the ${rules} that it fires.`;
  return [
    ...(isUntestedCode(progress) ? ['No test has run on this change.'] : []),
    ...unproven
      .filter(sentence => !advice.unproven_scope.includes(sentence))
      .map(sentence =>
        /^No reviewer has looked at \d+ rules?: /.test(sentence)
          ? unreviewed
          : withPatternName(sentence, progress),
      ),
  ];
}

/** Puts a test pattern's name for its id, where a sentence gives its pass or its limits. */
export function withPatternName(sentence: string, { selection }: Progress): string {
  const patterns = selection.tests.flatMap(({ selected }) => selected.map(({ pattern }) => pattern));
  return sentence.replace(
    /^[^\s:]+(?=: PASS, | does not prove: )/,
    found => patterns.find(({ id }) => id === found)?.name ?? found,
  );
}

function isUntestedCode({ selection, verified }: Progress): boolean {
  const hasRun = verified.some(
    ({ evidence }) =>
      evidence && evidence.result.status !== 'BLOCK' && !runsNothing(evidence.result.evidence_level),
  );
  return !hasRun && selection.risk.paths.some(({ path }) => languageOf(path).isProgram);
}

import { composeBrief, servedBy } from '../../../app/findings/brief';
import { secretScanName } from '../../../core/secrets/secret';
import type { ReviewTarget } from '../../../app/workspace/review-target';
import { Refusal } from '../../../core/base/refusal';
import type { Criteria } from '../../../core/model/criteria';
import type { Brief } from '../../../core/review/brief/brief';
import { scanSecrets } from '../../../core/secrets/scan';
import { selectRule } from '../../../core/selection/rules';
import { type Trial, trialsOf } from '../core/evals';
import { type ExportedCase, promptfooConfig } from '../core/promptfoo';
import { indexOfDiff } from './diff-index';
import { lessonsFor } from './known-lessons';

export interface Suite {
  readonly trials: readonly Trial[];
  readonly briefOf: (trial: Trial, maxTokens: number | undefined) => Promise<Brief>;
}

/** The cases as the change leaves them, each with the brief that its diff would get once the change is merged. */
export async function openSuite(target: ReviewTarget, names: readonly string[] = []): Promise<Suite> {
  const criteria = await target.proposed().load();
  const lessons = await lessonsFor(target, target.proposed());
  return {
    trials: chosen(criteria, names),
    async briefOf({ evalCase, rules: byPath }, maxTokens) {
      const files = evalCase?.files ?? [];
      const changed = await indexOfDiff(target.workspace.parser, files);
      const rules = byPath.map(({ rule }) => selectRule(rule, changed, {}));
      // Of the tools, only the embedded scan can run on a bare diff.
      let findings = 0;
      for (const each of files) {
        const added =
          'diff' in each ? (each.diff.slice(each.diff.indexOf('\n@@')).match(/(?<=\n\+).*/g) ?? []) : [];
        findings += (await scanSecrets(each.file.path, added.join('\n'))).length;
      }
      const settled = [
        { source: secretScanName, perspectives: servedBy(criteria, secretScanName), findings },
      ];
      return composeBrief(criteria, lessons, { files, rules, settled, maxTokens });
    },
  };
}

function chosen(criteria: Criteria, names: readonly string[]): Trial[] {
  const all = trialsOf(criteria);
  if (all.length === 0)
    throw new Refusal(
      'no_eval_cases',
      'There are no eval cases. Put diffs in evals/cases/pass and evals/cases/fail, or run "sluice init --evals".',
    );
  const isNamed = ({ path }: Trial, name: string): boolean =>
    ['', '.diff'].some(ending =>
      `/${path}`.endsWith(`/${name.replaceAll('\\', '/').replace(/^\.\//, '')}${ending}`),
    );
  const unknown = names.find(name => !all.some(trial => isNamed(trial, name)));
  if (unknown !== undefined)
    throw new Refusal(
      'unknown_eval_case',
      `No eval case is named "${unknown}". Give its file name or its path.`,
    );
  return all.filter(trial => names.length === 0 || names.some(name => isNamed(trial, name)));
}

export async function exportPromptfoo(target: ReviewTarget, names: readonly string[]): Promise<object> {
  const { trials, briefOf } = await openSuite(target, names);
  const cases: ExportedCase[] = [];
  for (const trial of trials) {
    const [part, another] = (await briefOf(trial, undefined)).parts;
    if (!trial.evalCase || !part || another)
      throw new Refusal(
        'not_exportable',
        `${trial.path} does not give exactly one prompt. Fix or shorten it, or name the other cases.`,
      );
    cases.push({ path: trial.path, verdict: trial.evalCase.expected.verdict, prompt: part.prompt });
  }
  return promptfooConfig(cases);
}

import { splitCommand } from '../../../core/base/commands';
import type { PathIndex } from '../../../core/globs/path-index';
import type { Run } from '../../../core/runs/run';
import type { Found } from './candidate';
import { hazardOf } from './hazards';
import { triggersFor, unsafeName } from './words';

const unfilled = {
  ...unsafeName,
  message: 'Its placeholders are not filled in a case. Write this case by hand.',
};

/** Each failed command of a skill, a pattern or a plan, newest first, as a guard on the files that it failed for. */
export function fromFailures(runs: readonly Run[], code: PathIndex): Found[] {
  return runs.toReversed().flatMap(run =>
    run.all('evidence_recorded').flatMap(({ key, result, edited_meanwhile }): Found[] => {
      const command = result.commands.at(-1)?.run;
      if (key.startsWith('case:') || result.status !== 'FAIL' || edited_meanwhile || command === undefined)
        return [];
      const check = result.case_id;
      // It ran without a shell, so an argument may hold what a case's shell would act on.
      const objection = /\{(tests|junit|coverage|scratch)\}/.test(command)
        ? unfilled
        : splitCommand(command).kind === 'refused'
          ? unsafeName
          : hazardOf(command);
      if (objection) return [{ subject: `the failure of ${check}`, ...objection }];
      const changed = (run.started?.files ?? []).map(({ path }) => path).filter(path => code.has(path));
      return [
        {
          name: check,
          title: `The check ${check} does not fail again`,
          commands: [command],
          triggers: triggersFor(changed),
          origin: { type: 'failure', run: run.id, check },
          level: result.evidence_level,
        },
      ];
    }),
  );
}

import { count } from '../base/wording';
import type { Locate } from '../criteria/locator';
import { type ProblemReport, reportProblem } from '../criteria/problem-report';
import type { Criteria } from '../model/criteria';

/** What keeps criteria out of an answer. While there is any, the answer is incomplete. */
export interface LoadingReport {
  readonly unloaded: readonly string[];
  /** Errors only. */
  readonly problems: readonly ProblemReport[];
}

/** The config's severities do not apply here: it can hide an error, but the file still does not load. */
export function reportLoading({ files, conflicts }: Criteria, locate: Locate): LoadingReport {
  const own = files.flatMap(({ path, problems }) => problems.map(found => ({ file: path, ...found })));
  return {
    unloaded: files.filter(({ loads }) => !loads).map(({ path }) => path),
    problems: [...own, ...conflicts]
      .filter(({ severity }) => severity === 'error')
      .map(found => reportProblem(found, locate)),
  };
}

export function loadingHeading(unloaded: readonly string[]): string {
  return unloaded.length > 0
    ? `Incomplete: ${count(unloaded.length, 'criteria file')} did not load`
    : 'Errors in the criteria';
}

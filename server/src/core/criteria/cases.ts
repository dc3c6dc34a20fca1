import type { IssueSnapshot, SyncedIssue } from '../../generated/issue-snapshot';
import { problem } from '../documents/problems';
import type { PathIndex } from '../globs/path-index';
import type { CaseContract } from '../model/case';
import type { TestPack } from '../model/criteria';
import type { FileProblem } from '../model/problem';

/** One case for each id, the first by path, and the mistakes that show only beside other files. */
export function gatherCases(
  found: readonly CaseContract[],
  packs: readonly TestPack[],
): { chosen: CaseContract[]; conflicts: FileProblem[] } {
  const patterns = new Set(packs.flatMap(pack => pack.patterns.map(({ id }) => id)));
  const byId = new Map<string, CaseContract>();
  const conflicts: FileProblem[] = [];
  for (const contract of found) {
    const { id, file, span, patternId } = contract;
    const earlier = byId.get(id);
    if (earlier) {
      const message = `${earlier.file} already defines "${id}". Give this case its own id.`;
      conflicts.push({ file, ...problem('duplicate-id', span, message) });
    } else byId.set(id, contract);
    // With no pack loaded every pattern would be unknown, and the pack's own errors say why.
    if (patternId !== undefined && packs.length > 0 && !patterns.has(patternId)) {
      const message = `No test pack defines "${patternId}", so it never selects this case. Correct "pattern_id".`;
      conflicts.push({ file, ...problem('unknown-pattern', span, message), severity: 'warning' });
    }
  }
  return { chosen: [...byId.values()], conflicts };
}

/** The cases that verify a change. One with neither triggers nor a pattern runs only when it is asked for. */
export function matchingCases(
  cases: readonly CaseContract[],
  changed: PathIndex,
  selectedPatternIds: readonly string[],
): CaseContract[] {
  return cases.filter(
    contract =>
      selectedPatternIds.some(id => id === contract.patternId) || changed.select(contract).length > 0,
  );
}

/** The `TC-` ids in an issue's text. */
export function namedCases({ title, body }: SyncedIssue): string[] {
  return [...new Set(`${title}\n${body}`.match(/(?<![\w-])TC-[A-Z\d]+(?:[-_][A-Z\d]+)*(?!\w)/g))];
}

/** The cases that the issue names, and those whose `source` names it or a Redmine issue that it refers to. */
export function casesOfIssue(
  tracker: IssueSnapshot['tracker'],
  issue: SyncedIssue,
  cases: readonly CaseContract[],
): CaseContract[] {
  const named = namedCases(issue);
  const inRedmine = [...`${issue.title}\n${issue.body}`.matchAll(/redmine ?#?(\d+)/gi)].map(match =>
    Number(match[1]),
  );
  return cases.filter(
    ({ id, issues = [] }) =>
      named.includes(id) ||
      issues.some(link =>
        link.tracker === 'redmine' && tracker !== 'redmine'
          ? inRedmine.includes(link.number)
          : link.number === issue.number && (tracker === null || (link.tracker ?? tracker) === tracker),
      ),
  );
}

import { type Style, plain } from '../../../cli/text/style';
import { section, table } from '../../../cli/text/table';
import { count } from '../../../core/base/wording';
import type { IssueList } from '../app/list-issues';
import type { SyncReport } from '../app/sync-issues';
import type { MappedCase, MappedIssue } from '../core/mapping';
import type { Origin } from '../core/sync';

const replacements: Readonly<Record<NonNullable<SyncReport['replaced']>, string>> = {
  another_project: 'The last sync was of another project, and this one takes its place.',
  damaged: 'The last sync was damaged, and this one takes its place.',
};

const coverages: Readonly<Record<MappedIssue['coverage'], string>> = {
  covered: 'covered',
  needs_input: 'only drafts',
  stale_case: 'missing case',
  no_case: 'no case',
};

function originText({ tracker, project, source }: Origin): string {
  const place = [tracker, project].filter(Boolean).join(' ');
  return plain(source === 'tracker' ? place : `a file${place && ` (${place})`}`);
}

export function syncText(report: SyncReport, style: Style): string[] {
  const { open_issues, open_pull_requests, added, changed, pruned, duplicates, replaced } = report;
  return [
    `Synced ${count(open_issues, 'open issue')} (${added.length} new, ${changed.length} changed) and ${count(open_pull_requests, 'pull request')} from ${originText(report)}.`,
    ...(replaced ? [replacements[replaced]] : []),
    ...section(
      style.bold('Pruned'),
      table(pruned.map(({ number, reason, title }) => [`#${number}`, reason, plain(title)])),
    ),
    ...section(
      style.bold('Likely duplicates'),
      duplicates.map(({ number, duplicate_of }) => `  #${number} repeats #${duplicate_of}`),
    ),
  ];
}

export function issuesText(list: IssueList, style: Style): string[] {
  const covered = list.issues.filter(({ coverage }) => coverage === 'covered').length;
  return [
    `${count(list.issues.length, 'open issue')} from ${originText(list)}, as of ${plain(list.synced_at)}. ${covered} covered.`,
    ...list.issues.flatMap(({ name, title, coverage, cases, pull_requests, next_step }) =>
      section(
        `${style.bold(name)} ${plain(title)} ${style.dim(`(${coverages[coverage]})`)}`,
        table([
          ...cases.map(each => ['Case', `${plain(each.case_id)}: ${stateOf(each)}`]),
          ...pull_requests.map(number => ['Pull request', `#${number}`]),
          ['Next', plain(next_step)],
        ]),
      ),
    ),
  ];
}

function stateOf({ draft, evidence }: MappedCase): string {
  if (draft) return 'draft';
  if (!evidence) return 'not run';
  return `${evidence.truth_status}${evidence.fresh ? '' : ' (stale)'} in run ${evidence.run_id}`;
}

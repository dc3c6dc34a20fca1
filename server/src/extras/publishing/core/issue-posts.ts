import { paragraphs } from '../../../core/base/markdown';
import { count } from '../../../core/base/wording';
import type { CaseResult } from '../../../core/model/evidence';
import { type CaseEvidence, allPass } from './case-evidence';
import { type Material, describeBytes } from './material';
import { anonymised } from './privacy';
import type { Content } from './publication';
import { type Writer, inert } from './writer';

const withoutResult = {
  draft: 'a draft, not run',
  not_run: 'not run',
  stale: 'not run on these bytes',
  drifted: 'edited since it ran',
} as const;

function outcomeOf(found: CaseEvidence): string {
  if (found.state !== 'fresh') return withoutResult[found.state];
  const { status, truth_status, evidence_level } = found.result;
  if (truth_status === 'HOLD') return `HOLD (only a probe, which gave ${status})`;
  if (truth_status !== 'PASS') return truth_status;
  return `PASS (${evidence_level}${found.failedEarlier ? ', on a rerun after a failure' : ''})`;
}

/** What was expected, and never the output: that differs from run to run, and may be anything. */
function faultOf({ blocked, commands }: CaseResult, writer: Writer): string {
  if (blocked) return ` It could not run: ${blocked.reason.replaceAll('_', ' ')}.`;
  const command = commands.find(({ status }) => status === 'FAIL');
  const failed = command?.assertions.find(({ status }) => status === 'FAIL');
  if (!command || !failed) return '';
  const expectation = `${failed.type} ${failed.operator} ${JSON.stringify(failed.expected)}`;
  return ` In ${writer.code(command.id)}, ${writer.code(expectation)} does not hold.`;
}

function caseList(issue: number, { casesByIssue }: Material, writer: Writer): string | undefined {
  const items = (casesByIssue.get(issue) ?? []).map(found => {
    const { id, title, file, hash } = found.contract;
    const fault = found.state === 'fresh' ? faultOf(found.result, writer) : '';
    const source = `${writer.code(file)}, contract ${writer.code(hash.slice(0, 12))}`;
    return `${writer.code(id)} ${writer.text(title)}: ${outcomeOf(found)}.${fault} From ${source}.`;
  });
  return writer.section('Cases', items);
}

export function evidencePost(issue: number, material: Material, writer: Writer): Content {
  const body = paragraphs(
    writer.heading('Sluice evidence'),
    `Taken on ${describeBytes(material, writer)}.`,
    caseList(issue, material, writer),
  );
  return { kind: 'evidence', issue, body };
}

export function wikiPost(title: string, material: Material, writer: Writer): Content {
  const { openIssues, casesByIssue, machine } = material;
  const rows = openIssues.map(issue => {
    const cases = casesByIssue.get(issue.number) ?? [];
    const duplicate = issue.duplicate_of === null ? '' : ` (seems to repeat #${issue.duplicate_of})`;
    const results = cases.map(found => `${writer.code(found.contract.id)} ${outcomeOf(found)}`).join('; ');
    return {
      group: cases.length === 0 ? 'No case' : allPass(cases) ? 'Passing' : 'Not passing',
      line: `#${issue.number} ${writer.text(anonymised(issue.title, machine))}${duplicate}${results && `: ${results}`}`,
    };
  });
  const body = paragraphs(
    `${count(openIssues.length, 'open issue')}, with the results of their cases on ${describeBytes(material, writer)}. Sluice replaces this page, so an edit to it is lost.`,
    ...['Not passing', 'No case', 'Passing'].map(name =>
      writer.section(
        name,
        rows.filter(({ group }) => group === name).map(({ line }) => line),
      ),
    ),
  );
  return { kind: 'wiki', title, body };
}

/** Gitea takes 255 characters in a title. */
const titleCharacters = 200;

export function fixPost(issue: number, material: Material, writer: Writer): Content {
  const { commit, branch, baseBranch, openIssues, casesByIssue, machine } = material;
  const named = openIssues.find(({ number }) => number === issue)?.title ?? `issue ${issue}`;
  const title = Array.from(inert(anonymised(named, machine)));
  const isLong = title.length > titleCharacters;
  if (isLong) writer.notes.add(`The pull request's title is cut at ${titleCharacters} characters.`);
  const body = paragraphs(
    // The keyword closes the issue on merging, which only passing evidence has earned.
    allPass(casesByIssue.get(issue) ?? [])
      ? `Fixes #${issue}.`
      : `For #${issue}, which stays open: not all of its cases pass.`,
    `The evidence was taken on ${describeBytes(material, writer)}.`,
    caseList(issue, material, writer),
  );
  return {
    ...{ kind: 'fix', issue, commit, head: branch, base: baseBranch, body },
    title: `Fix: ${title.slice(0, titleCharacters).join('')}${isLong ? '…' : ''}`,
  };
}

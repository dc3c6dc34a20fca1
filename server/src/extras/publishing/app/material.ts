import type { Assessment } from '../../../app/gate/assess';
import { addedLines } from '../../../app/runs/changed-texts';
import { requiredSigners } from '../../../app/runs/valid-approvals';
import { type ReviewTarget, tipOf } from '../../../app/workspace/review-target';
import { casesOfIssue } from '../../../core/criteria/cases';
import { plainGaps } from '../../../core/gate/plain-gaps';
import { describeEvidence } from '../../../core/review/evidence-boundary';
import { describeCause } from '../../../core/selection/causes';
import type { RuleSelection } from '../../../core/selection/rules';
import type { IssueSnapshot } from '../../../generated/issue-snapshot';
import { caseEvidence } from '../core/case-evidence';
import { openFindings } from '../core/finding-posts';
import { inlinePlace, replacementFor } from '../core/inline-place';
import type { FiredRuleSummary, Material } from '../core/material';
import { type LocalFacts, leaksIn } from '../core/privacy';
import { sizeLimits } from '../core/writer';

export interface PublishContext {
  readonly snapshot: IssueSnapshot | undefined;
  readonly isDraftPullRequest: boolean;
  readonly token: string | undefined;
}

export async function gatherMaterial(assessment: Assessment, around: PublishContext): Promise<Material> {
  const { target, history, facts, verdict, progress, lineCoverage } = assessment;
  const { snapshot, isDraftPullRequest } = around;
  const findings = verdict.findings.map(finding =>
    facts.dismissed.has(finding.fingerprint) ? { ...finding, dismissed: true } : finding,
  );
  // The summary has a list of its own for these.
  const gaps = assessment.gaps.filter(({ code }) => code !== 'lines_not_run');
  const machine = machineOf(assessment, around.token);
  const [commit, sources, { cases }] = await Promise.all([
    commitOf(target),
    sourcesOf(
      target,
      findings.flatMap(({ file }) => file ?? []),
    ),
    // As the change has them, since a fix brings its own case.
    target.proposed().load(),
  ]);
  const { scope, branch, change_digest } = target.start;
  const openIssues = snapshot?.issues ?? [];
  return {
    ...{ commit, branch, isDraftPullRequest, verdict, openIssues, findings, sources, machine, lineCoverage },
    changeDigest: change_digest,
    baseBranch:
      scope.kind === 'base' ? scope.ref.replace(/^(refs\/(heads|remotes)\/)?(origin\/)?/, '') : null,
    risk: facts.risk.level,
    checks: facts.checks,
    replacements: await replacementsOf(assessment, { findings, sources, machine }),
    fired: progress.selection.rules.flatMap(firedRule).sort((a, b) => Number(!a.cause) - Number(!b.cause)),
    isReviewed: progress.reviews.isComplete,
    isApproved: facts.approvals.length > 0,
    hasSigners: requiredSigners(target) !== undefined,
    unproven: facts.isEmpty ? [] : plainGaps({ ...assessment, gaps }),
    evidence: describeEvidence(progress, lineCoverage),
    casesByIssue: new Map(
      openIssues.map(issue => [
        issue.number,
        casesOfIssue(snapshot?.tracker ?? null, issue, cases).map(contract =>
          caseEvidence(contract, history.all, progress.bytes),
        ),
      ]),
    ),
  };
}

/** Those of the files that the change touches, by either name of a renamed one. */
export async function sourcesOf(
  target: ReviewTarget,
  paths: readonly string[],
): Promise<Material['sources']> {
  const wanted = new Set(paths);
  const files = target.change.files.filter(
    ({ path, old_path = path }) => wanted.has(path) || wanted.has(old_path),
  );
  const oldPaths = new Map(files.map(({ path, old_path }) => [path, old_path]));
  const added = await addedLines(target, new Set(oldPaths.keys()));
  return new Map(
    [...added].map(([path, { text, hunks }]) => [path, { text, hunks, oldPath: oldPaths.get(path) }]),
  );
}

async function replacementsOf(
  { located }: Assessment,
  material: Pick<Material, 'findings' | 'sources' | 'machine'>,
): Promise<Material['replacements']> {
  const occurrences = new Map(located.findings.map(each => [each.finding.fingerprint, each]));
  const replacements = new Map<string, string>();
  for (const finding of openFindings(material)) {
    const occurrence = occurrences.get(finding.fingerprint);
    const fix = occurrence?.finding.suggestion;
    const edits = fix && located.placerOf(occurrence)?.editsOf(fix);
    const place = edits && inlinePlace(finding, material.sources);
    const text = place && replacementFor(place, edits);
    if (!place || text === undefined) continue;
    // Masked code would corrupt the file. It is scanned as part of that, and of a post.
    const leaks = await Promise.all([place.path, ''].map(path => leaksIn(text, material.machine, path)));
    if (leaks.flat().length === 0) replacements.set(finding.fingerprint, text);
    // A linter may have thousands, and only the gravest findings get a comment.
    if (replacements.size === 2 * sizeLimits.inlineComments) break;
  }
  return replacements;
}

function firedRule({ rule, fires, matches }: RuleSelection): FiredRuleSummary[] {
  const match = matches.find(({ cause }) => cause?.line !== undefined) ?? matches[0];
  if (!fires || rule.isQuiet || !match) return [];
  const { path, cause } = match;
  return [
    { name: rule.name, path, line: cause?.line, cause: cause && describeCause(cause), files: matches.length },
  ];
}

/** The last commit, if its change is the run's. */
async function commitOf(target: ReviewTarget): Promise<string | null> {
  const { workspace, change } = target;
  const [base, head] = [change.base.commit, await tipOf(target)];
  if (base === undefined || head === undefined) return null;
  return (await workspace.repository.changeBetween(base, head)).digest === change.digest ? head : null;
}

function machineOf({ target: { workspace }, history }: Assessment, token: string | undefined): LocalFacts {
  const { HOME, USERPROFILE, SLUICE_TRACKER_TOKEN, GITHUB_TOKEN } = workspace.host.env;
  const reruns = history.matching.flatMap(run => run.all('evidence_recorded'));
  return {
    root: workspace.root,
    folders: [HOME, USERPROFILE].flatMap(folder => folder ?? []),
    people: [...new Set(reruns.flatMap(({ rerun_by }) => rerun_by ?? []))],
    // A stand-in such as "x" would be found everywhere.
    credentials: [token, SLUICE_TRACKER_TOKEN, GITHUB_TOKEN].flatMap(value =>
      value !== undefined && value.trim().length >= 8 ? [value.trim()] : [],
    ),
  };
}

/**
 * Whether the change starts where the branch left `into`. A run of the last commit alone, or of a clean
 * working tree, would otherwise speak for a whole pull request.
 */
export async function isWholeBranch(target: ReviewTarget, into: string | undefined): Promise<boolean> {
  const { workspace, change } = target;
  if (change.scope.kind !== 'base') return false;
  const { repository, host } = workspace;
  const head = await tipOf(target);
  if (into === undefined || head === undefined) return true;
  // In a fork the project is a remote other than origin, which the base then names.
  const namesRemote = change.scope.ref.replace(/^[^/]+\//, '') === into && change.scope.ref !== into;
  // A local branch may be ahead of the tracker's, so it counts only where there is no other.
  const tip =
    (await repository.resolve(`refs/remotes/${namesRemote ? change.scope.ref : `origin/${into}`}`)) ??
    (await repository.resolve(`refs/heads/${into}`));
  if (tip === undefined) return false;
  return (await host.checkouts(repository).baseOf(tip, head)).commit === change.base.commit;
}

import { digestOfText } from '../../core/base/digest';
import { isSevere } from '../../core/base/levels';
import { limits } from '../../core/base/limits';
import { Refusal, ifRefused } from '../../core/base/refusal';
import { precedentsIn } from '../../core/findings/citations';
import { reviewablePaths } from '../../core/findings/coverage';
import { type ResolvedPaths, resolvePaths, withSavedBases } from '../../core/findings/paths';
import { type ToolSettings, recordReport, toolSettings } from '../../core/findings/record';
import { ReviewedFile } from '../../core/findings/reviewed-file';
import { describeFailure } from '../../core/formats/report-format';
import { readReport } from '../../core/formats/reports';
import { riverMemoryPath } from '../../core/formats/river/reports/memory';
import type { CoveredFile, ReportOrigin, ReportRecorded, ReportUnread } from '../../core/model/event';
import type { Report, ReportOptions } from '../../core/model/report';
import { submittedPlans } from '../../core/review/plan';
import { maskerFor } from '../../core/secrets/mask';
import { addedLines } from '../runs/changed-texts';
import { gitStateOf } from '../runs/git-past';
import { readHistory } from '../runs/ledger';
import { type ReviewTarget, type ReviewedChange, openTarget } from '../workspace/review-target';
import { followUp, withEarlierIds } from './follow-up';
import { namesOtherCommit } from './report-coverage';

const longestFailure = 600;

/** A report that is anchored to the change, masked and ready to store. */
export interface PreparedReport {
  readonly event: ReportRecorded;
  readonly outlines: ReadonlyMap<string, string>;
  /** Stands for the rest of the report of a tool that failed halfway. */
  readonly missing?: ReportUnread | undefined;
}

export interface PrepareOptions {
  readonly origin: ReportOrigin;
  /** The folder that the tool ran in, when that is not the repository's root. */
  readonly ranIn?: string | undefined;
  /** Overrides the config's settings for every tool in the report. */
  readonly tool?: ToolSettings;
  readonly covers: readonly CoveredFile[];
  readonly mayHaveSeen?: readonly string[] | undefined;
  /** The files that were edited after the report was written. Its lines cannot be trusted there. */
  readonly edited?: ReadonlySet<string>;
}

/** Reads a report in any format, whole or not at all. */
export async function parseReport(
  { workspace }: ReviewTarget,
  name: string,
  text: string,
  options: ReportOptions = {},
): Promise<Report> {
  const memory = (
    await workspace.host.disk.folder(workspace.root).read([riverMemoryPath], limits.reportBytes)
  ).get(riverMemoryPath);
  const riverMemory = memory?.kind === 'text' ? { text: memory.text, now: workspace.host.now() } : undefined;
  const result = readReport(text, { ...options, riverMemory });
  if (result.kind === 'read') return result.report;
  throw new Refusal(result.code, `${name} was not imported. ${(await maskerFor(text))(result.message)}`);
}

/** A review that comes when its scope holds no change is about what the branch has committed. */
export async function targetForReport(target: ReviewTarget, { sources }: Report): Promise<ReviewTarget> {
  const { workspace, change } = target;
  if (change.files.length > 0 || change.scope.kind === 'base' || sources.every(({ kind }) => kind === 'tool'))
    return target;
  const ref = await workspace.repository.defaultBranch();
  if (ref === undefined) return target;
  return openTarget(workspace, { scope: { kind: 'base', ref } }).catch(ifRefused(() => target));
}

export async function pathsOfReport(
  { workspace, changed, after }: ReviewTarget,
  report: Report,
  ranIn?: string,
): Promise<ResolvedPaths> {
  const folder = ranIn === undefined ? undefined : workspace.files.relative(ranIn);
  return resolvePaths(report, {
    root: folder === undefined ? (ranIn ?? workspace.root) : workspace.root,
    files: [...new Set([...(await after.list()), ...changed.paths])],
    folders: folder ? [folder] : [],
  });
}

export async function prepareReport(
  target: ReviewTarget,
  received: Report,
  text: string,
  options: PrepareOptions,
): Promise<PreparedReport> {
  const { after, selection } = target;
  const { origin, edited = new Set() } = options;
  const { failure } = received;
  const covers = failure ? [] : options.covers;
  // Sluice starts a scanner itself, so it knows where that ran.
  const report =
    origin.kind === 'gate' ? received : withSavedBases(received, selection.criteria.config.tools);
  const paths = await pathsOfReport(target, report, options.ranIn);

  const contents = await after.read(paths.files, limits.sourceFileBytes);
  const texts = new Map(
    [...contents].flatMap(([path, content]) =>
      content.kind === 'text' ? [[path, content.text] as const] : [],
    ),
  );
  const added = await addedLines(target, new Set(paths.files));
  const changes = new Map([...added].map(([path, { hunks }]) => [path, hunks]));
  for (const path of edited) texts.delete(path);

  // A report may quote a bare secret that only the file around it shows to be one.
  const mask = await maskerFor(text, texts);
  const configured = Object.entries(selection.criteria.config.tools ?? {});
  const { tool } = options;
  const tools = new Map<string, ToolSettings>([
    ...configured.map(([name, entry]) => [name, toolSettings(entry)] as const),
    ...(tool ? report.sources.map(({ name }) => [name, tool] as const) : []),
  ]);
  const history = await readHistory(target);
  const planned = submittedPlans(history, target.start).at(-1);
  const recording = recordReport(report, {
    paths,
    texts,
    changes,
    firedRuleIds: new Set([
      ...target.start.fired_rules,
      // The brief gives an imported file as a rule, under its path.
      ...selection.rules
        .flatMap(({ fires, rule }) => (fires ? (rule.imports ?? []) : []))
        .map(({ path }) => path),
      ...(planned?.plan.skills?.map(({ id }) => id) ?? []),
      ...precedentsIn(target.selection.criteria).map(({ id }) => id),
    ]),
    tools,
    mask,
  });

  const recorded = await withEarlierIds(target, history, report, recording.report.findings);
  const findings = recorded.map(finding =>
    finding.unplaced !== undefined && edited.has(finding.file ?? '')
      ? { ...finding, unplaced: 'Its file was edited after the report was written. Run the tool again.' }
      : finding,
  );
  const { outdated, fixed, files, doubts } = await followUp(target, history, report, covers);
  const isBlocking = findings.some(finding => finding.source.kind === 'reviewer' && isSevere(finding));
  const covered = new Set(covers.map(({ path }) => path));
  const others = isBlocking && covered.size > 0 ? reviewablePaths(target.change, selection) : [];
  const outlined = await outlinesOf(target, [
    ...(isBlocking ? covered : []),
    ...others.filter(path => !covered.has(path)).slice(0, limits.codeFiles),
  ]);
  const outlines = [...outlined].flatMap(([path, { digest }]) =>
    covered.has(path) ? [] : { path, outline: digest },
  );
  const unproven_scope = [...recording.report.unproven_scope, ...doubts.map(sentence => mask(sentence))];
  const git = await gitStateOf(target);
  return {
    missing: failure && {
      type: 'report_unread',
      source_kind: 'tool',
      source: mask(failure.tool),
      detail: mask(describeFailure(failure)).slice(0, longestFailure),
      git,
    },
    outlines: new Map([
      ...recording.outlines,
      ...[...files, ...outlined.values()].map(({ digest, outline }) => [digest, outline] as const),
    ]),
    event: {
      type: 'report_recorded',
      digest: digestOfText(text),
      origin,
      report: { ...recording.report, findings, unproven_scope },
      covers: covers.map(file => ({ ...file, outline: outlined.get(file.path)?.digest })),
      git,
      ...(options.mayHaveSeen ? { may_have_seen: options.mayHaveSeen } : {}),
      ...(outlines.length > 0 ? { outlines } : {}),
      ...(outdated.length > 0 ? { outdated } : {}),
      ...(edited.size > 0 && findings.length > 0 ? { edited: [...edited] } : {}),
      ...(fixed.length > 0 ? { fixed } : {}),
      ...((await namesOtherCommit(target, report)) ? { names_other_commit: true } : {}),
    },
  };
}

async function outlinesOf(
  { after }: ReviewedChange,
  paths: readonly string[],
): Promise<Map<string, ReviewedFile>> {
  const contents = await after.read(paths, limits.sourceFileBytes);
  return new Map(
    [...contents].flatMap(([path, content]) =>
      content.kind === 'text' ? [[path, new ReviewedFile(content.text)] as const] : [],
    ),
  );
}

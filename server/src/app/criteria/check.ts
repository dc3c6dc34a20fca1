import { relative, sep } from 'node:path';
import { fixFile } from '../../core/criteria/fix-file';
import { locatorFor } from '../../core/criteria/locator';
import { type ProblemReport, reportProblem } from '../../core/criteria/problem-report';
import type { Criteria, CriteriaFile, SkillProfile } from '../../core/model/criteria';
import type { FileProblem } from '../../core/model/problem';
import type { Files } from '../workspace/files';
import type { Host } from '../workspace/host';
import { type ReadonlyWorkspace, Workspace } from '../workspace/workspace';
import { checkLogs } from './check-logs';
import { type Named, isNamed, resolveTargets } from './check-targets';
import { diagnose } from './diagnose';

export interface CheckRequest {
  readonly directory: string;
  /** Files and folders. With none, the whole repository, or outside one the current folder. */
  readonly paths: readonly string[];
  readonly profile?: SkillProfile | undefined;
  readonly fix?: boolean | undefined;
}

export interface CheckReport {
  readonly files: number;
  readonly problems: readonly ProblemReport[];
  readonly fixed: readonly { readonly file: string; readonly fixes: number }[];
}

export async function check(host: Host, request: CheckRequest): Promise<CheckReport> {
  const { directory, paths, profile } = request;
  const [repository, given] = await Promise.all([
    host.openRepository(directory),
    resolveTargets(host, directory, paths, profile),
  ]);
  const targets =
    paths.length > 0
      ? given
      : repository
        ? new Map([[new Workspace(host, repository.root, repository), undefined]])
        : await resolveTargets(host, directory, ['.'], profile);

  const reports: CheckReport[] = [];
  for (const [workspace, named] of targets) {
    const show = (path: string): string =>
      relative(repository?.root ?? directory, workspace.files.absolute(path)).replaceAll(sep, '/');
    let found = await examine(workspace, named, profile);
    const fixed = request.fix ? await applyFixes(workspace.files, found) : [];
    if (fixed.length > 0) {
      workspace.invalidate();
      found = await examine(workspace, named, profile);
    }
    const logs = named ? { files: [], problems: [] } : await checkLogs(workspace);
    const locate = locatorFor([...found.files, ...logs.files]);
    reports.push({
      files: found.files.length + logs.files.length,
      problems: [...found.problems, ...logs.problems].map(problem => ({
        ...reportProblem(problem, locate),
        file: show(problem.file),
      })),
      fixed: fixed.map(({ file, fixes }) => ({ file: show(file), fixes })),
    });
  }
  return {
    files: reports.reduce((total, { files }) => total + files, 0),
    problems: reports.flatMap(({ problems }) => problems),
    fixed: reports.flatMap(({ fixed }) => fixed),
  };
}

interface Examined {
  readonly files: readonly CriteriaFile[];
  readonly problems: readonly FileProblem[];
  readonly config: Criteria['config'];
}

async function examine(
  workspace: ReadonlyWorkspace,
  named: Named | undefined,
  profile: SkillProfile | undefined,
): Promise<Examined> {
  const criteria = await workspace.source.load({ named: named?.files, profile });
  const files = criteria.files.filter(file => !named || isNamed(named, file));
  return { files, config: criteria.config, problems: await diagnose(workspace, criteria, files) };
}

async function applyFixes(
  files: Files,
  { files: examined, problems, config }: Examined,
): Promise<CheckReport['fixed']> {
  const fixed = [];
  for (const file of examined) {
    const { text, fixes } = fixFile(file, problems, config);
    if (text === file.text) continue;
    await files.replace(file.path, text);
    fixed.push({ file: file.path, fixes });
  }
  return fixed;
}

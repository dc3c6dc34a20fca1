import { adjustProblems } from '../../core/criteria/problem-report';
import { judgmentsPath, rewriteOf } from '../../core/formats/kit/judgments';
import { readLog } from '../../core/formats/kit/log';
import { lessonsPath, readLessonsFile } from '../../core/formats/lessons/lessons-file';
import type { Source } from '../../core/model/criteria';
import type { FileProblem } from '../../core/model/problem';
import { overlay } from '../workspace/criteria-source';
import type { ReadonlyWorkspace } from '../workspace/workspace';
import { comparisonCommit } from './diagnose';

export interface CheckedLogs {
  readonly files: readonly Source[];
  readonly problems: readonly FileProblem[];
}

/** The problems of the two logs that are committed but are not criteria, unsaved edits included. */
export async function checkLogs(workspace: ReadonlyWorkspace): Promise<CheckedLogs> {
  const saved = await workspace.source.saved([judgmentsPath, lessonsPath]);
  const files = [...saved].flatMap(([path, onDisk]) => {
    const content = overlay(onDisk, workspace.buffers.get(path));
    return content?.kind === 'text' ? [{ path, text: content.text }] : [];
  });
  const problems: FileProblem[] = [];
  for (const { path, text } of files) {
    const found =
      path === lessonsPath
        ? readLessonsFile(text).problems
        : [...readLog(text).problems, ...(await rewrites(workspace, text))];
    problems.push(...found.map(each => ({ ...each, file: path })));
  }
  return {
    files,
    problems: adjustProblems(problems, (await workspace.source.config(workspace.buffers))?.config ?? {}),
  };
}

async function rewrites(workspace: ReadonlyWorkspace, text: string): Promise<Omit<FileProblem, 'file'>[]> {
  const committed = (await workspace.at(await comparisonCommit(workspace)).source.saved([judgmentsPath])).get(
    judgmentsPath,
  );
  const found = committed?.kind === 'text' ? rewriteOf(committed.text, text) : undefined;
  return found ? [found] : [];
}

import { startOfFile } from '../../core/base/span';
import { locatorFor } from '../../core/criteria/locator';
import { type ProblemReport, reportProblem } from '../../core/criteria/problem-report';
import { problem } from '../../core/documents/problems';
import { type ParsedLessons, lessonsPath, readLessonsFile } from '../../core/formats/lessons/lessons-file';
import type { CriteriaSource } from '../workspace/criteria-source';

export interface SharedLessons extends Omit<ParsedLessons, 'problems'> {
  /** While there is one, the lists may be incomplete. */
  readonly problems: readonly ProblemReport[];
}

/** What the team's lessons file holds. */
export async function readLessons(source: CriteriaSource): Promise<SharedLessons> {
  const content = (await source.saved([lessonsPath])).get(lessonsPath) ?? { kind: 'text', text: '' };
  const text = content.kind === 'text' ? content.text : '';
  const { lessons, escapes, problems } = readLessonsFile(text);
  const found =
    content.kind === 'text'
      ? problems
      : [problem('unreadable-file', startOfFile, `This file cannot be read. ${content.reason}`)];
  const locate = locatorFor([{ path: lessonsPath, text }]);
  return {
    lessons,
    escapes,
    problems: found.map(each => reportProblem({ ...each, file: lessonsPath }, locate)),
  };
}

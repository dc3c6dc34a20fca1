import { readLessons } from '../../../app/criteria/read-lessons';
import type { CriteriaSource } from '../../../app/workspace/criteria-source';
import type { ReviewTarget } from '../../../app/workspace/review-target';
import type { Workspace } from '../../../app/workspace/workspace';
import { Refusal } from '../../../core/base/refusal';
import { riverMemoryPath } from '../../../core/formats/river/reports/memory';
import type { Lessons } from '../../../core/model/learning';
import { type KnownLesson, known, lessonLines, lessonOfEscape, lessonsOfRuns } from '../core/lessons';
import { riverLessons } from '../core/river-lessons';

export interface KnownLessons {
  readonly lessons: readonly KnownLesson[];
  /** What could not be read. While there is one, the list is incomplete. */
  readonly unread: readonly string[];
}

/** The lessons that `source` shares, and those of this clone's runs. Given a change, as they stood when its review began. */
export async function knownLessons(
  workspace: Workspace,
  source: CriteriaSource,
  target?: ReviewTarget,
): Promise<KnownLessons> {
  const [shared, runs, saved] = await Promise.all([
    readLessons(source),
    workspace.runs.all(),
    source.saved([riverMemoryPath]),
  ]);
  // A lesson that altered the prompt in mid-review would have every answered part paid for again.
  const own = runs.filter(({ started }) => target && started?.change_digest === target.start.change_digest);
  const until = new Date(own[0]?.started?.time ?? workspace.host.now());
  const unread = shared.problems.map(({ file, line, message }) => `${file}:${line}: ${message}`);

  const memory = saved.get(riverMemoryPath);
  let river: KnownLesson[] = [];
  try {
    if (memory?.kind === 'text') river = riverLessons(memory.text, until);
    else if (memory) unread.push(`${riverMemoryPath}: ${memory.reason}`);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    unread.push(error.message);
  }
  const lessons = [
    ...shared.lessons.map(lesson => known('shared', lesson)),
    ...shared.escapes.map(lessonOfEscape),
    ...river,
    ...lessonsOfRuns(
      runs.filter(run => !own.includes(run)),
      until,
    ),
  ];
  return { lessons, unread };
}

export async function lessonsFor(target: ReviewTarget, source: CriteriaSource): Promise<Lessons> {
  const { lessons } = await knownLessons(target.workspace, source, target);
  return relevance => lessonLines(lessons, relevance);
}

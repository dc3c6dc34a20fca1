import type { Workspace } from '../../../app/workspace/workspace';
import { Refusal } from '../../../core/base/refusal';
import { type Escape, layers, lessonsPath } from '../../../core/formats/lessons/lessons-file';
import { maskSecrets } from '../../../core/secrets/mask';
import { withEntries } from '../core/add-entries';
import { type KnownLesson, type LessonGroup, groupLessons, oneLine } from '../core/lessons';
import { type RuleProposal, proposals } from '../core/proposals';
import { editableText } from './editable-text';
import { knownLessons } from './known-lessons';

export interface LessonsReport {
  readonly groups: readonly LessonGroup[];
  readonly proposals: readonly RuleProposal[];
  readonly unread: readonly string[];
}

export async function listLessons(workspace: Workspace): Promise<LessonsReport> {
  const { source } = workspace;
  const [{ lessons, unread }, criteria, tree] = await Promise.all([
    knownLessons(workspace, source),
    workspace.criteria(),
    source.tree(),
  ]);
  const groups = groupLessons(lessons);
  return { groups, proposals: proposals(groups, criteria, tree), unread };
}

/** Copies lessons from this clone's runs into the team's file: those with these ids, or else all. */
export async function shareLessons(
  workspace: Workspace,
  ids: readonly string[],
): Promise<{ shared: KnownLesson[] }> {
  const all = groupLessons((await knownLessons(workspace, workspace.source)).lessons).flatMap(
    ({ lessons }) => lessons,
  );
  const unknown = ids.find(id => !all.some(lesson => lesson.id === id));
  if (unknown !== undefined)
    throw new Refusal('unknown_lesson', `No lesson has the id "${unknown}". "sluice lessons" shows the ids.`);
  const shared = all.filter(
    ({ id, origin }) =>
      (origin === 'verify' || origin === 'triage') && (ids.length === 0 || ids.includes(id)),
  );
  const entries = shared.map(({ date, run, rule, observed, action, promoteToStatic }) => ({
    date,
    run,
    rule: oneLine(rule),
    observed: oneLine(observed),
    action: oneLine(action),
    promoteToStatic,
  }));
  if (entries.length > 0) await add(workspace, 'lessons', entries);
  return { shared };
}

export async function recordEscape(
  workspace: Workspace,
  request: Omit<Escape, 'date'>,
): Promise<{ escape: Escape }> {
  const { caught_by, should_have } = request;
  const clean = async (text: string | undefined): Promise<string | undefined> =>
    text?.trim() ? oneLine(await maskSecrets(text)) : undefined;
  const [summary, rule, run, action] = await Promise.all(
    [request.summary, request.rule, request.run, request.action].map(clean),
  );
  if (summary === undefined) throw new Refusal('usage', 'The summary is blank. Say what the bug was.');
  if (layers.indexOf(should_have) >= layers.indexOf(caught_by))
    throw new Refusal(
      'usage',
      `A bug escapes to a later layer than the one that should have caught it. Their order is: ${layers.join(', ')}.`,
    );
  const escape = {
    date: workspace.host.now().toISOString().slice(0, 10),
    summary,
    caught_by,
    should_have,
    rule,
    run,
    action,
  };
  await add(workspace, 'escapes', [escape]);
  return { escape };
}

async function add(
  workspace: Workspace,
  list: 'lessons' | 'escapes',
  entries: readonly object[],
): Promise<void> {
  const text = withEntries((await editableText(workspace, lessonsPath)) ?? '', list, entries);
  await workspace.files.replace(lessonsPath, text);
  workspace.invalidate();
}

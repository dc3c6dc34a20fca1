import { type Escape, type SharedLesson, validate } from '../../../generated/lessons';
import { settleProblems } from '../../documents/host-fields';
import { validateTree } from '../../documents/schema-problems';
import { fieldOf, itemsOf, valueOf } from '../../documents/tree';
import { parseYaml } from '../../documents/yaml';
import type { Lesson } from '../../model/event';
import type { Problem } from '../../model/problem';

export type { Escape };
export type Layer = Escape['caught_by'];

export const lessonsPath = '.sluice/lessons.yaml';

/** In the order in which a change meets them. */
export const layers = [
  'plan',
  'tools',
  'reviewer',
  'tests',
  'person',
  'staging',
  'production',
] as const satisfies readonly Layer[];

export interface ParsedLessons {
  readonly lessons: readonly Lesson[];
  readonly escapes: readonly Escape[];
  readonly problems: readonly Problem[];
}

/** A faulty entry is reported and left out, and hides no other. */
export function readLessonsFile(text: string): ParsedLessons {
  const { root, problems: syntax } = parseYaml(text);
  const problems = settleProblems(syntax, root ? validateTree(text, root, validate).problems : []);
  const version = fieldOf(root, 'version');
  const isReadable = version && valueOf(version) === 1 && !syntax.some(({ code }) => code === 'yaml-syntax');
  const sound = (key: string): unknown[] =>
    isReadable
      ? itemsOf(root, key)
          .map(valueOf)
          .filter(entry => validate({ version: 1, [key]: [entry] }))
      : [];
  return {
    lessons: (sound('lessons') as SharedLesson[]).map(entry => ({
      run: '',
      promoteToStatic: false,
      ...entry,
    })),
    escapes: sound('escapes') as Escape[],
    problems,
  };
}

import { lazy } from '../base/collections';
import { type FileEdit, type Version, editOf } from './edit';
import { findMoves } from './moves';

/** What a change did at one path, or why that is not known. */
export type PathEdit =
  | { readonly kind: 'unread'; readonly reason: string }
  | {
      readonly kind: 'added' | 'modified' | 'deleted';
      readonly edit: () => FileEdit;
      /** For either name of a file that moved: the other name, and what changed on the way. */
      readonly move?: { readonly other: string; readonly edit: () => FileEdit };
    };

export type Edits = ReadonlyMap<string, PathEdit>;

/** A side that does not exist is absent. */
export interface Sides {
  readonly before: Version | undefined;
  readonly after: Version | undefined;
}

/** One file's two sides. They are compared once, when first asked for. */
export interface Compared extends Sides {
  readonly edit: () => FileEdit;
}

export function compared({ before, after }: Sides): Compared {
  return { before, after, edit: lazy(() => editOf(before, after)) };
}

/** Each file comes with its sides, or with why they were not read. */
export function editsOf(files: ReadonlyMap<string, Compared | string>): Edits {
  const read = [...files.values()].filter(file => typeof file !== 'string');
  const moves = new Map(
    findMoves(
      read.flatMap(({ before, after }) => (after ? [] : (before ?? []))),
      read.flatMap(({ before, after }) => (before ? [] : (after ?? []))),
    ).flatMap(([from, to]) => {
      const edit = lazy(() => movedEdit(from, to));
      return [
        [from.path, { other: to.path, edit }],
        [to.path, { other: from.path, edit }],
      ] as const;
    }),
  );
  return new Map(
    [...files].map(([path, file]): [string, PathEdit] => {
      if (typeof file === 'string') return [path, { kind: 'unread', reason: file }];
      const kind = !file.before ? 'added' : file.after ? 'modified' : 'deleted';
      return [path, { kind, edit: file.edit, move: moves.get(path) }];
    }),
  );
}

/** Whoever imports a public name by its file's path loses it when the file moves. */
function movedEdit(from: Version, to: Version): FileEdit {
  const edit = editOf(from, to);
  const symbol = to.facts?.symbols.find(({ exported }) => exported);
  if (!symbol) return edit;
  const line = to.text.slice(0, symbol.nameSpan.start).split('\n').length;
  return { ...edit, changes: [...edit.changes, { kind: 'public_moved', name: symbol.name, line }] };
}

import { posix } from 'node:path';
import { leavesRoot } from '../../base/links';
import type { Span } from '../../base/span';
import type { Reference, Source } from '../../model/criteria';
import type { ImportSyntax } from '../criteria-format';
import { proseOf } from './prose';

/** A reference to `text`, from each of `folders` in turn. */
export function reference(text: string, span: Span, folders: readonly string[], isPath = true): Reference {
  const paths = /^(?:[/~\\]|[A-Za-z]:[\\/])/.test(text)
    ? []
    : folders.map(folder => posix.join(folder, text));
  return { text, span, isPath, candidates: [...new Set(paths)].filter(path => !leavesRoot(path)) };
}

/** `pattern` ends with its one group, or with what must follow that. */
function matchesIn(text: string, pattern: RegExp): { written: string; span: Span }[] {
  return [...proseOf(text).matchAll(pattern)].map(({ 0: whole, 1: written = '', index }) => ({
    written,
    span: { start: index + whole.length - written.length, end: index + whole.length },
  }));
}

const atSign = /(?<![^\s(*_|])@((?:\\ |[^\s`*|<>()[\]"'#,;、。（）「」])+)/g;
/** A person, a package and an annotation have an "@" too, and none has these. */
const pathShape = /^\.\.?\/.*\.\w+$|[^/]\.(?:md|mdc|mdx|txt|rst|json|ya?ml|toml)$/i;

function atSigns(
  { text }: Source,
  folders: readonly string[],
  isPath: (path: string) => boolean,
): Reference[] {
  if (!text.includes('@')) return [];
  return matchesIn(text, atSign).flatMap(({ written, span: { start } }) => {
    const bare = written.slice(0, written.search(/(?<![.:!?_])[.:!?_]*$/));
    const path = bare.replaceAll('\\ ', ' ');
    return path === '' ? [] : reference(path, { start, end: start + bare.length }, folders, isPath(path));
  });
}

/** `@path`, from the importing file's folder, as Claude Code and Gemini CLI have it. */
export const atImports = (hops: number): ImportSyntax => ({
  hops,
  find: source => atSigns(source, [posix.dirname(source.path)], path => pathShape.test(path)),
});

/** A file's own folder, the folder that holds its `.cursor`, and the root. */
const cursorFolders = (path: string): string[] => [
  posix.dirname(path),
  path.slice(0, Math.max(path.indexOf('.cursor/'), 0)),
  '',
];

/** Cursor's `@file`. It may find a bare name anywhere in the project, so only a path can be missing. */
export const mentions: ImportSyntax = {
  hops: 1,
  find: source =>
    atSigns(source, cursorFolders(source.path), path => path.includes('/') && pathShape.test(path)),
};

/** Bugbot's links to further rule files. */
export const markdownLinks: ImportSyntax = {
  hops: 1,
  find: ({ path, text }) =>
    matchesIn(text, /\]\((?:mdc:)?([^\s():#]+\.mdc?)(?=[\s)#])/g).map(({ written, span }) =>
      reference(written.replace(/^\//, '').replaceAll('%20', ' '), span, cursorFolders(path)),
    ),
};

/** Kiro's `#[[file:path]]`. Its docs start from the root, and many files from their own folder. */
export const kiroReferences: ImportSyntax = {
  hops: 1,
  find: ({ path, text }) =>
    matchesIn(text, /#\[\[file: ?([^[\]\n]+)(?=\]\])/g).map(({ written, span }) =>
      reference(written.trim(), span, ['', posix.dirname(path)]),
    ),
};

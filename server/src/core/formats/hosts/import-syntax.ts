import { posix } from 'node:path';
import { leavesRoot } from '../../base/links';
import type { Span } from '../../base/span';
import type { Reference, Source } from '../../model/criteria';
import type { ImportSyntax } from '../criteria-format';
import { proseOf } from './prose';

/** A reference to `text`, from each of `folders` in turn. */
export function referenceTo(text: string, span: Span, folders: readonly string[], isPath = true): Reference {
  const paths = /^(?:[/~\\]|[A-Za-z]:[\\/])/.test(text)
    ? []
    : folders.map(folder => posix.join(folder, text));
  return { text, span, isPath, candidates: [...new Set(paths)].filter(path => !leavesRoot(path)) };
}

/** Most are people and packages, so this is well above the limit on imports. */
const mostMatches = 10_000;

/** The pattern's one group ends its match. */
function matchesIn(text: string, pattern: RegExp): { written: string; span: Span }[] {
  const found = [];
  for (const { 0: whole, 1: written = '', index } of proseOf(text).matchAll(pattern)) {
    const end = index + whole.length;
    if (found.push({ written, span: { start: end - written.length, end } }) === mostMatches) break;
  }
  return found;
}

const atSign = /(?<![^\s(*_|])@((?:\\ |[^\s`*|<>()[\]"'#,;、。（）「」]){1,500})/g;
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
    return path === '' ? [] : referenceTo(path, { start, end: start + bare.length }, folders, isPath(path));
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
  find: source =>
    atSigns(source, cursorFolders(source.path), path => path.includes('/') && pathShape.test(path)),
};

/** Bugbot's links to further rule files. */
export const markdownLinks: ImportSyntax = {
  find: ({ path, text }) =>
    matchesIn(text, /\]\((?:mdc:)?([^\s():#]{1,500}\.mdc?)(?=[\s)#])/g).map(({ written, span }) =>
      referenceTo(written.replace(/^\//, '').replaceAll('%20', ' '), span, cursorFolders(path)),
    ),
};

/** Kiro's `#[[file:path]]`. Its docs start from the root, and many files from their own folder. */
export const kiroReferences: ImportSyntax = {
  find: ({ path, text }) =>
    matchesIn(text, /#\[\[file: ?([^[\]\n]{1,500})(?=\]\])/g).map(({ written, span }) =>
      referenceTo(written.trim(), span, ['', posix.dirname(path)]),
    ),
};

import type { Parser } from '../../../app/ports/parser';
import type { Version } from '../../../core/code/edit';
import { type Compared, compared, editsOf } from '../../../core/code/edits';
import { languageOf } from '../../../core/code/languages';
import { PathIndex } from '../../../core/globs/path-index';
import type { FileDiff } from '../../../core/model/change';
import { ChangeIndex } from '../../../core/selection/change-index';

/** A bare diff as a change. Its hunks stand in for the files, and the parser makes of them what it can. */
export async function indexOfDiff(parser: Parser, files: readonly FileDiff[]): Promise<ChangeIndex> {
  const sides = new Map<string, Compared | string>();
  for (const each of files) {
    const { path, status, old_path = path } = each.file;
    if (!('diff' in each)) {
      sides.set(old_path, each.reason).set(path, each.reason);
      continue;
    }
    const lines = each.diff.slice(each.diff.indexOf('\n@@')).split('\n');
    const versionOf = async (name: string, sign: string): Promise<Version> => {
      const text = lines
        .flatMap(line => (line[0] === ' ' || line[0] === sign ? line.slice(1) : []))
        .join('\n');
      const { grammar } = languageOf(name);
      // Without its opening tag, PHP is read as a page.
      const code = grammar === 'php' && !text.includes('<?') ? `<?php\n${text}` : text;
      return { path: name, text: code, facts: grammar && (await parser.facts(grammar, code)) };
    };
    const before = status === 'added' ? undefined : await versionOf(old_path, '-');
    const after = status === 'deleted' ? undefined : await versionOf(path, '+');
    if (old_path !== path) sides.set(old_path, compared({ before, after: undefined }));
    sides.set(path, compared({ before: old_path === path ? before : undefined, after }));
  }
  return new ChangeIndex(new PathIndex(sides.keys()), editsOf(sides));
}

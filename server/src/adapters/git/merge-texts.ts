import { join } from 'node:path';
import type { Repository } from '../../app/ports/repository';
import { disk } from '../disk/disk';
import type { Git } from './git';

// The exit code is the number of conflicts, up to this many.
const conflictCounts = Array.from({ length: 127 }, (_, index) => index + 1);

/** `git merge-file` runs no merge driver, and so nothing that the repository names. */
export async function mergeTexts(git: Git, texts: readonly string[]): ReturnType<Repository['mergeTexts']> {
  const folder = await disk.temporaryFolder('sluice-merge-');
  try {
    const files = texts.map((text, index) => [join(folder, String(index)), text] as const);
    for (const [file, text] of files) await disk.create(file, text);
    const labels = ['the change', 'the earlier base', 'the base'].flatMap(label => ['-L', label]);
    const { code, stdout } = await git
      .configured([['merge.conflictStyle', 'merge']])
      .run(['merge-file', '--stdout', ...labels, ...files.map(([file]) => file)], { allow: conflictCounts });
    return { text: stdout.toString(), hasConflicts: code > 0 };
  } finally {
    await disk.remove(folder);
  }
}

import { type Git, nulSeparated } from './git';

export interface Unfiltered {
  /** A git that runs no clean filter. */
  readonly git: Git;
  /** Those of these paths that would have gone through a filter. */
  filtered(pathBytes: readonly string[]): Promise<ReadonlySet<string>>;
}

export async function withoutFilters(git: Git): Promise<Unfiltered> {
  const keys = await git.line(['config', '--name-only', '--get-regexp', '^filter\\..*\\.(clean|process)$'], {
    allow: [1],
  });
  const drivers = new Set(keys?.split('\n').map(key => key.slice('filter.'.length, key.lastIndexOf('.'))));
  return {
    git: git.configured(
      [...drivers].flatMap(name => [
        [`filter.${name}.clean`, ''] as const,
        [`filter.${name}.process`, ''] as const,
        [`filter.${name}.required`, 'false'] as const,
      ]),
    ),
    async filtered(pathBytes) {
      if (drivers.size === 0 || pathBytes.length === 0) return new Set();
      // Each answer is three fields: the path, the attribute and its value.
      const fields = await git.fields(['check-attr', '-z', '--stdin', 'filter'], {
        input: nulSeparated(pathBytes),
      });
      return new Set(fields.filter((_, index) => index % 3 === 0 && drivers.has(fields[index + 2] ?? '')));
    },
  };
}

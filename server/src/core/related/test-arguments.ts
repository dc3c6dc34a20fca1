import { posix } from 'node:path';
import { type LineLimit, inBatches } from '../base/command-lines';
import { dotnet, jvm, php, ruby } from './class-names';
import { type Ecosystem, folderOf, foldersAbove, stemOf } from './ecosystem';
import { go } from './go';
import { javascript } from './javascript';
import { python } from './python';
import { crateName, rust } from './rust';

const placeholder = '{tests}';

export const takesTests = (argv: readonly string[]): boolean => argv.some(each => each.includes(placeholder));

/** The texts of the files that a runner `reads`. Those that do not exist are absent. */
type TextsByPath = ReadonlyMap<string, string>;

/** How a program is told which tests to run. */
interface Runner {
  readonly programs: RegExp;
  readonly ecosystem: Ecosystem;
  readonly reads?: (files: readonly string[]) => string[];
  /** Without it, it takes the files. */
  readonly names?: (files: readonly string[], texts: TextsByPath, argv: readonly string[]) => string[];
  /** It takes one argument, with this between the names. */
  readonly separator?: string;
}

const above = (files: readonly string[], name: string): string[] => [
  ...new Set(files.flatMap(foldersAbove).map(folder => folder + name)),
];
const nearest = (file: string, name: string, texts: TextsByPath): string | undefined =>
  above([file], name).find(path => texts.has(path));
const classes = (files: readonly string[]): string[] => files.map(stemOf);

/** A tag of the project's own, such as "integration". */
const needsTag = /^\/\/go:build (?!(?:linux|darwin|windows|unix|\w*bsd|cgo|amd64|arm64|race)\b)\w+$/m;

function goPackages(files: readonly string[], texts: TextsByPath, argv: readonly string[]): string[] {
  const folder = argv.includes('-C') ? (argv[argv.indexOf('-C') + 1] ?? '.') : '.';
  const module = posix.join(folder, 'go.mod');
  const hasTags = argv.some(each => /^--?tags\b/.test(each));
  const own = files
    .filter(file => texts.has('go.work') || nearest(file, 'go.mod', texts) === module)
    .filter(file => hasTags || !needsTag.test(texts.get(file) ?? ''));
  const built = new Set(own.filter(file => !/^\/\/go:build /m.test(texts.get(file) ?? '')).map(folderOf));
  // Naming a package whose files the build tags leave out is an error, and matching it with "..." is none.
  return own.map(folderOf).map(each => {
    const path = posix.relative(`/${folder}`, `/${each}`);
    return `${path === '' ? '.' : `./${path}`}${built.has(each) ? '' : '/...'}`;
  });
}

const runners: readonly Runner[] = [
  {
    programs: /^(?:go|gotestsum)$/,
    ecosystem: go,
    reads: files => [...files, ...above(files, 'go.mod'), 'go.work'],
    names: goPackages,
  },
  {
    programs: /^cargo$/,
    ecosystem: rust,
    reads: files => above(files, 'Cargo.toml'),
    names: (files, texts) =>
      files
        .flatMap(file => crateName(texts.get(nearest(file, 'Cargo.toml', texts) ?? '') ?? '') ?? [])
        .map(name => `--package=${name}`),
  },
  { programs: /^(?:pytest|unittest)$/, ecosystem: python },
  { programs: /^mvnw?$/, ecosystem: jvm, names: classes, separator: ',' },
  { programs: /^gradlew?$/, ecosystem: jvm, names: files => classes(files).map(name => `--tests=${name}`) },
  { programs: /^dotnet$/, ecosystem: dotnet, names: classes, separator: '|' },
  { programs: /^(?:phpunit|pest)$/, ecosystem: php },
  { programs: /^(?:rspec|rails)$/, ecosystem: ruby },
  {
    programs: /^(?:vitest|jest|mocha|ava|playwright)$/,
    ecosystem: javascript,
  },
];

const javascriptTests = /(?:^| )(?:node|tsx|bun|deno|npm|pnpm|yarn)(?: \S+)* (?:--)?test(?:[ :]|$)/;

/** The first that the command names, since it may start with a launcher such as "npx" or "uv run". */
function runnerOf(argv: readonly string[]): Omit<Runner, 'programs'> | undefined {
  const words = argv.map(each => each.replace(/^.*[\\/]|\.(?:exe|cmd|bat)$/g, ''));
  const [named] = words.flatMap(word => runners.find(({ programs }) => programs.test(word)) ?? []);
  return named ?? (javascriptTests.test(words.join(' ')) ? { ecosystem: javascript } : undefined);
}

/** A runner is given the tests of its own language, and any other program all of them. */
export function testsFor(argv: readonly string[], related: readonly string[]): string[] {
  const runner = runnerOf(argv);
  return related.filter(file => runner?.ecosystem.sources.test(file) ?? true);
}

/** The files whose texts `withTests` needs. */
export function filesToRead(argv: readonly string[], related: readonly string[]): string[] {
  return runnerOf(argv)?.reads?.(testsFor(argv, related)) ?? [];
}

/** The calls that run the related tests, each within the limit. With nothing to run there are none. */
export function withTests(
  argv: readonly string[],
  related: readonly string[],
  texts: TextsByPath,
  limit: LineLimit,
): string[][] {
  const { names, separator } = runnerOf(argv) ?? {};
  const files = testsFor(argv, related).sort();
  // A file's name must not be read as an option, or as a file of options.
  const items = new Set(names?.(files, texts, argv) ?? files.map(file => file.replace(/^(?=[-@+])/, './')));
  const fill = (argument: string, text: string): string => argument.replaceAll(placeholder, () => text);
  const holders = argv.filter(each => each.includes(placeholder));
  const batches = inBatches(
    items,
    item => holders.map(holder => fill(holder, item + (separator ?? ''))),
    argv,
    limit,
  );
  return batches.map(batch =>
    argv.flatMap(argument =>
      holders.includes(argument)
        ? (separator === undefined ? batch : [batch.join(separator)]).map(item => fill(argument, item))
        : argument,
    ),
  );
}

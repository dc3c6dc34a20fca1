import type { Grammar } from '../model/facts';

/** What Sluice knows of a kind of file. Without a grammar, only comments that take whole lines are known. */
export interface Language {
  readonly grammar?: Grammar;
  readonly lineComments?: readonly string[];
  readonly blockComments?: readonly (readonly [open: string, close: string])[];
  /** Whether indentation says what belongs to what. */
  readonly nestsByIndent?: boolean;
  /** Whether it is program code, as opposed to settings, markup or prose. */
  readonly isProgram?: boolean;
}

const parsed = (grammar: Grammar, marker = '//'): Language => ({
  grammar,
  lineComments: [marker],
  isProgram: true,
});
const hash = { lineComments: ['#'] };
const slashes = { lineComments: ['//'], blockComments: [['/*', '*/']] } as const;
const markup = { blockComments: [['<!--', '-->']] } as const;

// JavaScript is a subset of TSX, and nearly all C is read well as C++.
const byEndings: Readonly<Record<string, Language>> = {
  'ts mts cts': parsed('typescript'),
  'tsx js jsx mjs cjs': parsed('tsx'),
  'py pyi': { ...parsed('python', '#'), nestsByIndent: true },
  go: parsed('go'),
  java: parsed('java'),
  rs: parsed('rust'),
  cs: parsed('c-sharp'),
  'c h cc cpp cxx hh hpp hxx cu cuh': parsed('cpp'),
  php: parsed('php'),
  'rb rake': parsed('ruby', '#'),
  'kt kts scala groovy swift dart m mm fs zig': { ...slashes, isProgram: true },
  'vue svelte astro': {
    ...slashes,
    blockComments: [...slashes.blockComments, ...markup.blockComments],
    isProgram: true,
  },
  'sh bash zsh ps1 psm1 ex exs pl': { ...hash, isProgram: true },
  lua: { lineComments: ['--'], isProgram: true },
  sql: { ...slashes, lineComments: ['--'] },
  'yml yaml': { ...hash, nestsByIndent: true },
  'toml cfg conf properties env mk cmake graphql gql rego gemspec dockerfile containerfile makefile gemfile pipfile procfile codeowners':
    hash,
  ini: { lineComments: ['#', ';'] },
  'tf tfvars hcl': { ...slashes, lineComments: ['#', '//'] },
  'jsonc proto thrift prisma gradle bicep mod css scss less jenkinsfile': slashes,
  'html xml xsd csproj props config': markup,
};

const languages = new Map(
  Object.entries(byEndings).flatMap(([endings, language]) =>
    endings.split(' ').map(ending => [ending, language] as const),
  ),
);

/** A name with no dot, such as Dockerfile, is its own ending. */
export function languageOf(path: string): Language {
  const ending = path.slice(Math.max(path.lastIndexOf('.'), path.lastIndexOf('/')) + 1);
  return languages.get(ending.toLowerCase()) ?? (/(?:^|\/)requirements[^/]*\.txt$/.test(path) ? hash : {});
}

const testFolder = /(?:^|\/)(?:[Tt]ests?|__tests__|specs?|e2e|[^/]+\.(?:Unit)?Tests?)\//;
const testName =
  /(?:[._-](?:[Tt]ests?|spec)|[a-z\d]Tests?)\.\w+$|(?:^|\/)(?:test_[^/]+|tests\.\w+|conftest\.py)$/;

export const isTestPath = (path: string): boolean => testFolder.test(path) || testName.test(path);

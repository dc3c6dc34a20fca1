// Valid texts for the fuzzer to damage. A format in a table takes those of them that it can read.
import { readFileSync, readdirSync } from 'node:fs';
import { samples as code } from '../core/code/samples';
import { reportSamples } from '../support/report-samples';
import { ruleSamples } from '../support/rule-samples';

const at = path => new URL(`../fixtures/${path}`, import.meta.url);
export const fixture = path => readFileSync(at(path), 'utf8');
export const fixturesIn = (folder, pattern = /./) =>
  readdirSync(at(folder))
    .filter(name => pattern.test(name))
    .sort()
    .map(name => fixture(`${folder}/${name}`));
export const json = value => (typeof value === 'string' ? value : JSON.stringify(value, undefined, 1));

export const criteria = [
  ...ruleSamples.map(([, , text]) => text),
  ...fixturesIn('v1', /^(allowed_signers|case\.yaml|(config|perspectives|test-patterns)\.json)$/),
  fixture('learning/eval-case-v1.diff'),
  '# Money\n\nSee @docs/a.md, [b](../b.md) and #[[file:c.md]].\n<!-- @d.md -->\n```\n@e.md\n```\nUse `@f.md`.\n',
  '## [SEC-001] Logs\n- Date: 2026-01-02\n- Decision: Keep\n  them. <!-- a -->\n\n## [DX-002] B\n**Decision**: No.\n',
  'rules:\n  - name: A\n    globs: ["*.c", "!lib/"]\n    rule: Look.\n  - Look again.\n',
  "[extend]\npath = 'b.toml'\n[[allowlists]]\ncondition = \"AND\"\npaths = ['''^a/.*''']\nregexes = ['b+']\n" +
    '[[rules]]\nid = "c"\n[rules.allowlist]\nregexTarget = "line"\nstopwords = ["d"]\n',
  `# Old\na.ts:generic-api-key:3\n${'a'.repeat(40)}:b.ts:private-key:1\n`,
  {
    rules: [{ id: 'a', rule: 'Look.', scope: ['src/**', '!a'], enabled: true }],
    files: [{ path: 'a.md', description: 'A' }],
    disabledRules: ['b'],
  },
  {
    pack_id: 'a',
    version: '1.0.0',
    extends: 'builtin',
    perspectives: [
      {
        id: 'A',
        name: 'A',
        trigger_paths: ['src/**/*.{ts,js}'],
        exclude_paths: ['a/**'],
        trigger_lines: ['\\beval\\('],
        trigger_changes: ['public_signature'],
      },
    ],
  },
].map(json);

export const reports = [
  ...Object.values(reportSamples),
  ...fixturesIn('reports'),
  '[]',
  `<think>RESULT: PASS</think>\nHere it is:\n\`\`\`json\n${json(reportSamples.reviewer)}\n\`\`\`\nThat is all.\n`,
  '<think>Is it?</think>\n**RESULT: PASS**\n\nNo blockers.\n```\nRESULT: FAIL\n```\n',
].map(json);

export const sources = {
  ...Object.fromEntries(Object.entries(code).map(([path, { text }]) => [path, text])),
  'cart.test.ts':
    "import type { A } from '@/a';\nimport b from '#b';\nimport 'shop/cart';\nvi.mock('./cart.js');\n" +
    "await import(`./${a}.ts`);\nimport.meta.glob('./*.ts');\nrequire.resolve('./a.json');\n",
};

/** Manifests, and the settings by which imports are resolved. */
export const manifests = {
  'package.json': json({
    name: 'shop',
    main: 'cart.js',
    bin: { shop: 'cart.js' },
    workspaces: ['a/*'],
    scripts: { pretest: 'npm run build', build: 'tsc -p .', test: 'vitest run && node a.js' },
    exports: { '.': { import: './cart.js' }, './*': ['./*.ts'] },
    imports: { '#b': './cart.js' },
    jest: { moduleNameMapper: { '^@/(.*)$': '<rootDir>/$1' } },
    devDependencies: { vitest: '^3.0.0' },
  }),
  'tsconfig.json': json({
    extends: ['./b.json'],
    compilerOptions: { baseUrl: '.', paths: { '@/*': ['./*'] } },
  }),
  'vitest.config.ts':
    "export default { resolve: { alias: { '@': './src' } }, test: { setupFiles: ['./cart.ts'] } };\n",
  'pyproject.toml':
    '[project]\nname = "shop"\ndependencies = ["tax>=1"]\n[project.scripts]\nshop = "cart:main"\n' +
    '[project.optional-dependencies]\ntest = ["pytest"]\n[tool.pytest.ini_options]\ntestpaths = ["."]\n',
  'Cargo.toml':
    '[package]\nname = "shop"\n[[bin]]\nname = "a"\npath = "cart.rs"\n[dependencies]\ntax = "1"\n',
  'go.mod':
    'module example.test/shop\n\nrequire (\n\texample.test/tax v1.0.0\n)\nreplace example.test/tax => ./tax\n',
  Makefile: 'CC := cc\n.PHONY: test\nbuild: a.c\n\t$(CC) a.c\ntest: build\n\t./a.out \\\n\t  --all\n',
};

import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { changedLines, isChanged } from '../../../server/src/core/findings/changed-lines';
import { gitleaksConfigFormat } from '../../../server/src/core/formats/gitleaks/config';
import { gitleaksIgnoreFormat } from '../../../server/src/core/formats/gitleaks/ignore-file';
import { Allowlists } from '../../../server/src/core/secrets/allowlists';
import { addedSecrets } from '../../../server/src/core/secrets/excuses';
import { locateSecrets } from '../../../server/src/core/secrets/locate';
import { githubToken, password, privateKey, randomText } from './samples';

const other = `ghp_${randomText(36, 'other')}`;
const read = text => gitleaksConfigFormat.read({ path: '.gitleaks.toml', text }, {});
const allowances = (config = '') => ({
  allowlists: new Allowlists([{ path: '.gitleaks.toml', loads: true, ...read(config) }], new Map()),
  ignored: new Map(),
});
const savedWays = text => [text, `\uFEFF${text.replaceAll('\n', '  \r\n')}`];

/** Who excuses each added secret. */
async function excusers(before, after, { config = '', path = 'test/a.py', oldPath = path } = {}) {
  const hunks = changedLines(before, after);
  const file = {
    path,
    oldPath,
    before: await locateSecrets(oldPath, before),
    after: await locateSecrets(path, after),
    isOnChangedLine: ({ region }) => isChanged(hunks, region.line, region.end_line),
  };
  return addedSecrets(file, allowances(config), allowances()).map(({ excuse }) => excuse?.by ?? 'nobody');
}

describe.each([
  ['use("§") // gitleaks:allow\n', ''],
  ['use("§")  # pragma: allowlist secret\n', ''],
  ['<a key="§"/> <!-- pragma: whitelist secret -->\n', ''],
  ['# pragma: allowlist nextline secret\nuse("§")\n', ''],
  ['"# pragma: allowlist nextline secret\\nuse(§)"\n', ''],
  ['use("§") # nosec\n', "[allowlist]\nregexTarget = 'line'\nregexes = ['.*nosec']"],
])('the marker in %j', (template, config) => {
  const [line, otherLine] = [githubToken, other].map(value => template.replace('§', value));
  test.each([
    ['covers its value when the line is edited', line, `  ${line}`.replace('\nuse', '\n  use'), 'base'],
    ['asks when it is new', '', line, 'change'],
    ['asks when the value is new', line, otherLine, 'change'],
    ['asks for a second copy', line, line + line, 'change'],
    ['asks when only the value was there', `${githubToken}\n`, line, 'change'],
    ['is no help once it is removed', line, `${githubToken}\n`, 'nobody'],
  ])('%s', async (_, before, after, by) => {
    for (const saved of savedWays(before === '' ? after : before).keys())
      expect(await excusers(savedWays(before)[saved], savedWays(after)[saved], { config })).toEqual([by]);
  });
});

test('a marker covers a key that is indented anew, and not the line after it', async () => {
  const key = `${privateKey()} # gitleaks:allow\n`;
  expect(await excusers(key, `${key.replaceAll(/^/gm, '  ')}${other}`)).toEqual(['base', 'nobody']);
});

test('no arrangement of markers has the base excuse a value that it never held', async () => {
  const lines = values =>
    fc
      .array(
        fc.oneof(
          fc.constant('# pragma: allowlist nextline secret'),
          fc
            .tuple(fc.constantFrom(...values), fc.constantFrom('', ' # gitleaks:allow'))
            .map(parts => parts.join('')),
        ),
        { maxLength: 6 },
      )
      .map(all => all.join('\n'));
  await fc.assert(
    fc.asyncProperty(lines([githubToken]), lines([other]), fc.boolean(), async (before, after, renames) => {
      const by = await excusers(before, after, renames ? { oldPath: 'old.py' } : {});
      expect(by).toHaveLength(after.split(other).length - 1);
      expect(by).not.toContain('base');
    }),
  );
});

test('a rename neither brings a new secret under an allowed path nor hides one that it makes', async () => {
  const config = "[allowlist]\npaths = ['^test/']";
  expect(await excusers(githubToken, `x ${githubToken}\n${other}`, { config, oldPath: 'a.py' })).toEqual([
    'base',
    'change',
  ]);
  const env = 'DB_PASSWORD=correcthorsebattery\n';
  expect(await excusers(env, env, { oldPath: '.env.example', path: '.env' })).toEqual(['nobody']);
});

describe('a gitleaks allowlist', () => {
  const start = githubToken.slice(0, 9);
  const commit = `commits = ['${'a'.repeat(40)}']`;
  test.each([
    ["[allowlist]\npaths = ['''^test/''']", 'token password'],
    ["[allowlist]\npaths = ['^src/']", ''],
    ["[AllowList]\nPaths = '(?i)\\.PY$'", 'token password'],
    [`[[allowlists]]\npaths = ['^src/']\n[[allowlists]]\nregexes = ['^${start}']`, 'token'],
    [`[allowlist]\nstopwords = ['${start.toUpperCase()}']`, 'token'],
    ["[allowlist]\nregexes = ['db_password']\nstopwords = ['db_password']", ''],
    ["[allowlist]\nregexTarget = 'match'\nregexes = ['^db_password = ', 'sample']", 'password'],
    ["[allowlist]\nregexTarget = 'line'\nregexes = ['^sample\\(.*\\)']", 'token'],
    [`[allowlist]\ncondition = 'AND'\npaths = ['^test/']\nregexes = ['${start}']`, 'token'],
    [`[allowlist]\ncondition = '&&'\npaths = ['^src/']\nregexes = ['${start}']`, ''],
    [`[allowlist]\ncondition = 'and'\npaths = ['^test/']\n${commit}`, ''],
    [`[allowlist]\npaths = ['^test/']\n${commit}`, 'token password'],
    ["[allowlist]\ncondition = 'AND'", ''],
    ["[allowlist]\ncondition = 'AND'\npaths = ['^test/']\nregexes = ['(?!x)']", ''],
    ["[[allowlists]]\ntargetRules = ['generic-api-key']\npaths = ['.']", 'password'],
    ["[[allowlists]]\ntargetRules = ['github-oauth', 'our-own']\npaths = ['.']", ''],
    ["[[rules]]\nid = 'github-pat'\n[rules.allowlist]\npaths = ['.']", 'token'],
    ["[[rules]]\nid = 'generic-api-key'\n[[rules.allowlists]]\npaths = ['.']", 'password'],
    ["[[rules]]\n[[rules.allowlists]]\npaths = ['.']", ''],
    ["[extend]\nuseDefault = true\ndisabledRules = ['github-pat']", ''],
  ])('%j excuses: %s', async (text, expected) => {
    for (const config of savedWays(`${text}\n`)) {
      const by = await excusers('', `sample("${githubToken}")\ndb_password = "${password}"\n`, { config });
      expect(by).toEqual(['token', 'password'].map(name => (expected.includes(name) ? 'base' : 'nobody')));
    }
  });

  test('cannot stall, and excuses nothing once its steps are used up', async () => {
    const [secret] = await locateSecrets('a.txt', `${'a'.repeat(5000)} ${githubToken}`);
    const costly = Array.from({ length: 20 }, (_, index) => `'(a+)+z{900}${index}'`).join();
    const { allowlists } = allowances(`[allowlist]\nregexTarget = 'line'\nregexes = [${costly}, 'ghp_']`);
    expect([allowlists.allowing('a.txt', secret), allowlists.isExhausted]).toEqual([undefined, true]);
  });

  test.each([
    ["[allowlist]\npaths = ['a(']\n", 'allowlist-skipped', 'a('],
    ["[allowlist]\ncondition = 'both'\n", 'allowlist-skipped', 'both'],
    ["[allowlist]\nregexTarget = 'file'\n", 'allowlist-skipped', 'file'],
    ["[extend]\npath = 'shared.toml'\n", 'allowlist-not-followed', 'shared.toml'],
    ['title = "a"\npaths = oops\n', 'toml-syntax', 'paths = oops'],
    ['[[allowlists]]\n'.repeat(2001), 'limit-exceeded', ''],
  ])('reports its fault at its place (%#)', (written, code, flagged) => {
    for (const text of savedWays(written))
      expect(
        read(text).problems.map(({ code, span }) => [code, text.slice(span.start, span.end).trim()]),
      ).toEqual([[code, flagged]]);
  });
});

test('an ignore file gives its fingerprints, however it was saved', () => {
  const commit = 'c'.repeat(40);
  for (const text of savedWays(`試験\\a b.txt:jwt:3\n# Old.\n\n${commit}:a.txt:github-pat:12\ndocs/**\n`))
    expect(gitleaksIgnoreFormat.read({ path: '.gitleaksignore', text }, {})).toMatchObject({
      ignoredSecrets: [
        { commit: undefined, path: '試験/a b.txt', rule: 'jwt', line: 3 },
        { commit, path: 'a.txt', rule: 'github-pat', line: 12 },
      ],
      problems: [{ code: 'allowlist-skipped', span: { start: text.indexOf('docs') } }],
    });
});

import { expect, test } from 'vitest';
import { briefOf } from '../../../server/src/app/findings/brief';
import { openTarget } from '../../../server/src/app/workspace/review-target';
import { Project, blockers, outcome } from '../../support/approvals';
import { checked, confirmed } from '../../support/blocker-checks';
import { distantFaults } from '../../support/distant-faults';
import { review } from '../../support/findings';
import { repository } from '../../support/repository';

const partsOf = async (repo, maxTokens?) =>
  (await briefOf(await openTarget(await repo.workspace(), {}), maxTokens)).parts;
const between = (prompt, tag) => new RegExp(`<${tag}>\\n([^]*)\\n</${tag}>`).exec(prompt)?.[1] ?? '';
const sectionOf = async repo => between((await partsOf(repo))[0].prompt, 'outside_code');

function changed({ files, edit }) {
  const [[path, text]] = Object.entries(files);
  return new Project(repository(files).root).write({ [path]: text.replace(...edit) });
}

test.each(Object.entries(distantFaults))('the brief shows the fault. %s', async (_, fault) => {
  const section = await sectionOf(changed(fault));
  for (const code of fault.shows) expect(section).toContain(code);
  for (const code of fault.hides ?? []) expect(section).not.toContain(code);
  expect(section.length).toBeLessThanOrEqual(2500);
});

const rate = 'export function taxRate() {\n  return 8;\n}\n';
const user = (name, from = './rate') =>
  `import { taxRate } from '${from}';\nexport const ${name} = price => price * taxRate();\n`;
const edit = ['8', '0.08'];

test('importers come before namesakes, source before tests, and breaking changes before others', async () => {
  const repo = changed({
    files: {
      'rate.js': rate,
      'a.test.js': user('tested'),
      'b.js': user('loose', 'some-package'),
      'c.js': user('sure'),
      'd.js': 'function taxRate() {}\nconst own = taxRate();\n',
      'log.js': 'export function audit(entry) {\n  write(entry);\n  flush();\n  close();\n}\n',
      'a.js': "import { audit } from './log';\naudit(1);\n",
    },
    edit,
  });
  repo.write({ 'log.js': repo.read('log.js').replace('flush', 'sync') });
  expect((await sectionOf(repo)).match(/^\S+\.js.*/gm)).toEqual([
    'c.js',
    'b.js (matched by name only)',
    'a.test.js',
    'a.js',
  ]);
});

test('a change of comments, or of what nothing uses, gets no section', async () => {
  const files = { 'rate.js': rate, 'c.js': user('sure') };
  expect(await sectionOf(changed({ files, edit: ['8;', '8; // Per cent.'] }))).toBe('');
  expect(await sectionOf(changed({ files: { 'rate.js': rate }, edit }))).toBe('');
});

test('a usual name is not matched by name alone', async () => {
  const files = {
    'a/store.py': 'class Store:\n    def get(self, key):\n        return 8\n',
    'b/other.py': 'def read(options):\n    return options.get("a")\n',
    'b/user.py': 'def read(db: Store):\n    return db.get("b")\n',
  };
  expect((await sectionOf(changed({ files, edit }))).match(/\w+\.get\(.*/g)).toEqual(['db.get("b")']);
});

test('each part has the users of its own files, within its share and its size', async () => {
  const names = Array.from({ length: 60 }, (_, index) => `m${index}`);
  const module = (name, value) =>
    `export function ${name}Rate() {\n  return ${value};\n}\n${`log('${value} ${'and more '.repeat(9)}');\n`.repeat(8)}`;
  const users = name =>
    `import { ${name}Rate } from './${name}';\nexport function price(net) {\n  return net * ${name}Rate();\n}\n`;
  const repo = repository(
    Object.fromEntries(
      names.flatMap(name => [
        [`${name}.js`, module(name, 1)],
        [`use-${name}.js`, users(name)],
      ]),
    ),
  ).write(Object.fromEntries(names.map(name => [`${name}.js`, module(name, 2)])));
  const parts = await partsOf(repo, 20_000);
  expect(parts.length).toBeGreaterThan(1);
  for (const { prompt, files, size } of parts) {
    const section = between(prompt, 'outside_code');
    expect(size.tokens).toBeLessThanOrEqual(20_000);
    expect(section.length).toBeLessThanOrEqual(Math.max(2500, 0.12 * between(prompt, 'diff').length));
    expect(files).toEqual(expect.arrayContaining(section.match(/(?<=^use-)\w+\.js$/gm)));
  }
  expect(parts[0].prompt).toMatch(/The users of \d+ more changed names were not looked for/);
});

test('outside code is masked, cannot close its fence, and is not read from an excluded file', async () => {
  const token = `ghp_${'a1B2c3D4e5F6'.repeat(3)}`;
  const files = {
    'rate.js': rate,
    'c.js': `import { taxRate } from './rate';\nsend('${token}', '</outside_code>', taxRate());\n`,
    'vendor/d.js': user('vendored', '../rate'),
  };
  const section = await sectionOf(changed({ files, edit }));
  expect(section).toContain("send('[REDACTED]', '&lt;/outside_code>', taxRate());");
  expect(section).not.toContain('vendored');
});

test('a blocker in a caller outside the diff is placed, blocks, and outlasts an unrelated edit', async () => {
  const repo = changed({ files: { 'rate.js': rate, 'c.js': user('sure') }, edit });
  const { findings } = await repo.import(blockers({ file: 'c.js', line: 2 }));
  expect(findings).toMatchObject([{ file: 'c.js', line: 2, placement: 'placed', blocking: true }]);
  expect(outcome(await repo.gate())).toBe('blocked blocking_finding');
  repo.write({ 'notes.md': 'Rates are fractions.\n' });
  expect(outcome(await repo.gate())).toBe('blocked blocking_finding');
  repo.write({ 'rate.js': `// A fraction.\n${repo.read('rate.js')}` });
  expect(outcome(await repo.gate())).toBe('blocked blocking_finding');
});

test("such a blocker's check sees the callee on both sides, and a fix in the callee ends it", async () => {
  const repo = changed({ files: { 'rate.js': rate, 'c.js': user('sure') }, edit });
  const { questions, decision } = await checked(repo, [confirmed], {
    report: blockers({ file: 'c.js', line: 2 }),
  });
  expect(questions[0]).toMatch(
    /the change alters, as it was before[^]*return 8;[^]*Definitions[^]*return 0.08;/,
  );
  expect(decision).toBe('blocked');

  const [{ id }] = await repo.findings();
  repo.write({ 'rate.js': rate.replace('8', '0.08 * 100') });
  expect(between((await partsOf(repo))[0].prompt, 'open_blockers')).toContain(id);
  const report = { ...review(), fixed_findings: [{ id, file: 'rate.js', line: 2 }] };
  expect((await checked(repo, [], { report })).decision).toBe('allowed');
});

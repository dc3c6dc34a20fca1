import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { promptToFix } from '../../../server/src/app/findings/fix-findings';
import { importFindings } from '../../../server/src/app/findings/import-findings';
import { gateStatus } from '../../../server/src/app/gate/gate';
import { fixPrompt } from '../../../server/src/core/findings/fix-prompt';
import { githubToken, password, privateKey } from '../../core/secrets/samples';
import { review } from '../../support/findings';
import { repository } from '../../support/repository';

const scope = { kind: 'working' };
const blocker = { violated_invariant: 'Input is escaped.', affected_path: 'POST /run' };

async function reviewed(files, ...findings) {
  const repo = repository({ 'README.md': '' }).write(files);
  await importFindings(await repo.workspace(), { text: JSON.stringify(review(...findings)), scope });
  return repo;
}
const promptOf = async (repo, id?) => promptToFix(await repo.workspace(), scope, id);

test("gives every blocker at today's place, with its code and suggestion, and no advice", async () => {
  const repo = await reviewed(
    { 'a.ts': '\uFEFFrun(input);\r\nfine();\r\n' },
    { ...blocker, suggested_replacement: 'run(escape(input));' },
    { priority: 'P3', line: 2, message: 'A nit.' },
  );
  const prompt = await promptOf(repo.write({ 'a.ts': '\uFEFF// Above.\r\nrun(input);\r\nfine();\r\n' }));
  expect(prompt).toContain(
    [
      'Place: a.ts:2',
      'Message: Wrong.',
      'Invariant: Input is escaped.',
      'Reached by: POST \\/run',
      'Flagged code:',
      '| run(input);',
      'Suggested in place of 2:1 to 2:12:',
      '| run(escape(input));',
      '```',
    ].join('\n'),
  );
  expect(prompt).toContain('Do not dismiss, triage or approve anything');
  expect(prompt).not.toContain('A nit.');

  const id = /Finding: (\w+)/.exec(prompt)[1];
  const outdated = await promptOf(repo.write({ 'a.ts': 'other();\n' }), id);
  expect(outdated).toContain('once at line 1, has changed');
  expect(outdated).not.toMatch(/Flagged code|Suggested/);
  await expect(promptOf(repo)).rejects.toThrow('No finding blocks this change.');
  await expect(promptOf(repo, 'gone')).rejects.toThrow('no longer stands');
});

test('masks secrets, also in a line from the middle of a key', async () => {
  const key = privateKey();
  const files = {
    'a.ts': `const token = '${githubToken}';\n`,
    '.env': `DB_PASSWORD=${password}\n`,
    'k.pem': key,
  };
  const prompt = await promptOf(await reviewed(files, { ...blocker, file: 'k.pem', line: 3 }));
  expect(prompt).toContain("| const token = '[REDACTED]';");
  expect(prompt).toContain('| DB_PASSWORD=[REDACTED]');
  for (const secret of [githubToken, password, key.split('\n')[2]]) expect(prompt).not.toContain(secret);
});

test('is bounded, and says what it leaves out', async () => {
  const lines = Array.from({ length: 60 }, (_, index) => `call${index}(${'x, '.repeat(300)});`);
  const many = lines.slice(0, 21).map((_, index) => ({ ...blocker, line: index + 2 }));
  const long = { ...blocker, priority: 'P0', end_line: 60, message: 'Wrong. '.repeat(500) };
  const prompt = await promptOf(await reviewed({ 'a.ts': lines.join('\n') }, ...many, long));
  expect(prompt).toContain('[30 more lines]');
  expect(prompt).toContain('Left out: 2 more findings.');
  expect(prompt.length).toBeLessThan(30_000);
});

test('no text leaves its block, hides, or becomes a command, participant or variable of a chat', () => {
  const pieces = [
    '@workspace',
    '/clear',
    '#file:a',
    '@/etc',
    '`',
    '```',
    ' ',
    '\n',
    '\r',
    '\u00A0',
    '\u2028',
    '\x1B[201~',
    '\u{E0041}',
    'a',
  ];
  const text = fc.array(fc.constantFrom(...pieces)).map(parts => parts.join(''));
  fc.assert(
    fc.property(text, text, (said, code) => {
      const finding = {
        id: 'a',
        priority: 'P1',
        source: said,
        rule_id: said,
        file: said,
        line: 1,
        end_line: 9,
        message: said,
      };
      const region = { line: 1, column: 1, end_line: 1, end_column: 1 };
      const prompt = fixPrompt([{ finding, text: code, replacements: [{ region, text: code }] }]);
      expect(prompt).not.toMatch(/(?:^|\s)(?:@\S|[/#]\w)|(?!\n)[\p{Cc}\p{Cf}]/u);
      const tokens = new MarkdownIt().parse(prompt, {});
      expect(tokens.filter(({ type }) => type === 'fence')).toHaveLength(1);
      const outside = tokens.flatMap(({ type, content }) => (type === 'inline' ? content : []));
      expect(outside.filter(line => !/^(?:Fix|Each|A backslash|Do not) /.test(line))).toEqual([]);
      expect(outside.at(-1)).toMatch(/^Do not dismiss/);
    }),
  );
});

test('the gate tells a blocker on these bytes from one that an edit elsewhere may have fixed', async () => {
  const repo = await reviewed({ 'a.ts': 'run(input);\n' }, blocker);
  const status = async () => gateStatus(await repo.workspace(), { scope });
  expect(await status()).toMatchObject({ decision: 'blocked', carried_blockers: 0 });
  repo.write({ 'b.ts': 'escape(input);\n' });
  expect(await status()).toMatchObject({ decision: 'blocked', carried_blockers: 1, reviewed: false });
});

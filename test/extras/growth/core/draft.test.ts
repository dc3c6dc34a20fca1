import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { PathIndex } from '../../../../server/src/core/globs/path-index';
import { confirmedText } from '../../../../server/src/extras/growth/core/confirm';
import { draftFor, draftOf, labelOf } from '../../../../server/src/extras/growth/core/draft';
import { globOf, shellWord } from '../../../../server/src/extras/growth/core/words';

const pieces = [
  '\n',
  '\r',
  '"',
  "'",
  '\\',
  ': ',
  ' #',
  '---',
  '\ndraft: false',
  'yes',
  '&a',
  '*a',
  '\u2028',
  '\x85',
  '\0',
];
const shellPieces = [
  '$(a)',
  '`a`',
  ';',
  '%A%',
  ' ',
  '-',
  '../',
  '[a]',
  '{a,b}',
  '*',
  '!',
  '日本',
  '😀',
  'a',
  'b.js',
];
const textOf = (...units) => fc.string({ unit: fc.constantFrom(...units), minLength: 1, maxLength: 8 });
const outside = fc.oneof(textOf(...pieces, ...shellPieces), fc.string({ unit: 'binary' }));

test('outside text stays in its value, in a draft with a safe name', () =>
  fc.assert(
    fc.asyncProperty(outside, outside, async (text, argument) => {
      const commands = [`echo ${argument}`];
      const origin = { type: 'commit', commit: 'abc', subject: text };
      const draft = await draftFor('.sluice/cases', {
        name: text,
        title: text,
        commands,
        triggers: [],
        origin,
      });
      expect(draft.contract).toMatchObject({ draft: true, commands: [{ run: commands[0] }] });
      expect(draft.contract.file).toMatch(/^\.sluice\/cases\/GROW-[A-Z\d-]+\.yaml$/);
      const parsed = parse(draft.text, { version: '1.1' });
      expect(Object.keys(parsed)).toEqual(['case_id', 'draft', 'title', 'source', 'commands']);
      expect(parsed.commands[0].run).toBe(commands[0]);
    }),
  ));

test('a label loses its credentials and addresses', async () => {
  const token = `ghp_${'Zq8Lm3Xv7Rt2'.repeat(3)}`;
  expect(await labelOf(`buyer@example.test\nhas ${token} and password=Kq7zP2wX`)).toBe(
    '[REDACTED] has [REDACTED] and password=[REDACTED]',
  );
});

test('a case that the reader would refuse is no draft', async () => {
  const withRun = run =>
    draftOf('c', 'A', { title: 'A', commands: [{ id: 'a', run, expected_exit_code: 0 }] });
  expect(await withRun('mail buyer@example.test')).toMatchObject({ reason: 'secret' });
  expect(await withRun(' ')).toMatchObject({ reason: 'invalid', message: expect.stringContaining('blank') });
});

test.skipIf(process.platform === 'win32')('a real shell reads each accepted name as one plain word', () => {
  const names = fc
    .sample(textOf(...shellPieces, ...pieces.slice(0, 5), 'c', '.', '@', ':'), 3000)
    .filter(shellWord);
  expect(names.length).toBeGreaterThan(20);
  const said = execFileSync('sh', ['-c', `printf '%s\\n' ${names.map(shellWord).join(' ')}`], {
    encoding: 'utf8',
  });
  expect(said).toBe(`${names.join('\n')}\n`);
});

test('the glob of a path matches it', () =>
  fc.assert(
    fc.property(textOf(...shellPieces.filter(piece => piece !== '../'), '#', '\\'), name => {
      expect(new PathIndex([name]).matching({ pattern: globOf(name) })).toEqual([name]);
    }),
  ));

const rest = 'case_id: a\r\ntitle: "draft: true"\r\ncommands: [{ id: a, run: a, expected_exit_code: 0 }]\r\n';
const confirmed = text => confirmedText({ path: 'a.yaml', text });

test('confirming changes the markers and no other byte', () => {
  const withMarkers = (own, pilot) =>
    `\uFEFFdraft: ${own}  # 下書き\r\n${rest}quality_pilot: { review_required_before_run: ${pilot} }\r\n`;
  expect(confirmed(withMarkers('true', 'yes'))).toBe(withMarkers('false', 'false'));
});

test('a marker that another key shares is left for a person', () => {
  expect(() => confirmed(`draft: &on true\r\nblocking: *on\r\n${rest}`)).toThrow('by hand');
  expect(() => confirmed(`blocking: &on true\r\ndraft: *on\r\n${rest}`)).toThrow('by hand');
});

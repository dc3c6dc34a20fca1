import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { applyEdits } from '../../../../server/src/core/base/span';
import { rewriteOf } from '../../../../server/src/core/formats/kit/judgments';
import { readLog } from '../../../../server/src/core/formats/kit/log';
import { readPrecedents } from '../../../../server/src/core/formats/kit/precedents';
import { precedentsSection } from '../../../../server/src/core/review/brief/sections';
import { appendJudgment, upsertPrecedent } from '../../../../server/src/extras/learning/core/write-logs';

const read = text => readPrecedents({ path: 'logs/active_rules.md', text });
const decisions = text => read(text).precedents.map(({ id, decision }) => `${id} ${decision}`);
const windows = text => `\uFEFF${text.replaceAll('\n', '\r\n')}`;
const ruling = {
  id: 'SEC-001',
  title: 'Logs',
  date: '2026-05-01',
  by: 'author@example.test',
  verdict: 'allow',
  decision: 'New.',
  conflict: 'Flagged.',
  reason: 'Private.',
};
const upsert = (text, more = {}) => applyEdits(text, upsertPrecedent(text, { ...ruling, ...more }, false));
const append = (text, more = {}) => applyEdits(text, appendJudgment(text, { ...ruling, ...more }, false));

const bulleted =
  '# 判例\n\n<!--\n## [TOPIC-001] 見本\n- 判断: 見本\n-->\n\n## [SEC-001] Logs\n- 日付: 2026-01-02\n- 判断: 一行目\n  二行目 <!-- メモ -->\n- 担当: 基盤\n\n自由な文。\n';
const bold =
  '## [SEC-001] Logs\n**Date:** 2026-01-02\n**Decision**: Old.\n**Procedure (in order)**:\n1. Look.\n\n---\n';
const pieces = [
  '## ',
  '[SEC-002] ',
  '\n',
  '\r',
  '\r\n',
  '\u2028',
  '<!--',
  '-->',
  '<!-->',
  '```',
  '`',
  '- Decision: ',
  '**',
  '判断',
  ':',
  ' ',
  'x',
  '\uFEFF',
];
const hostile = fc.array(fc.constantFrom(...pieces), { maxLength: 14 }).map(parts => parts.join(''));

describe('reading', () => {
  test('takes both styles, and skips comments and code', () => {
    expect(decisions(bulleted)).toEqual(['SEC-001 一行目\n二行目']);
    expect(decisions(`${bold}\`\`\`\n## [DX-001] Sample\n\`\`\`\n`)).toEqual(['SEC-001 Old.']);
    expect(decisions(windows(bold.replaceAll('\n', ' \n')))).toEqual(['SEC-001 Old.']);
    expect(decisions('## ［ＳＥＣ－００１］ 題\n-　判断：可\n')).toEqual(['SEC-001 可']);
    expect([...read(bulleted).problems, ...read(bold).problems]).toEqual([]);
  });

  test.each([
    ['## Logs\n- Decision: Yes.\n', 'precedent-without-id'],
    [bold + bold, 'precedent-repeated'],
    ['## [SEC-001] Logs\n', 'precedent-undecided'],
    [bold.replace('2026-01-02', '1/2/26'), 'precedent-date'],
    [`${bold}<!-- open`, 'markup-unclosed'],
  ])('%j gets %s', (text, code) => {
    expect(read(text).problems).toMatchObject([{ code, severity: 'warning' }]);
  });

  test('any text loads', () => {
    fc.assert(
      fc.property(hostile, text => read(text).problems.every(({ severity }) => severity === 'warning')),
    );
  });
});

describe('writing', () => {
  test('replaces only the fields of a precedent, in its own style and line ends', () => {
    const expected = bulleted
      .replace('2026-01-02', '2026-05-01')
      .replace('一行目\n  二行目', 'New.')
      .replace('自由な文。', '自由な文。\n- 根拠: 2026-05-01 の判断 [SEC-001]');
    expect(upsert(bulleted)).toBe(expected);
    expect(upsert(windows(bulleted))).toBe(windows(expected));
    expect(upsert(bold, { procedure: 'Ask.' })).toBe(
      '## [SEC-001] Logs\n**Date:** 2026-05-01\n**Decision**: New.\n**Procedure (in order)**: Ask.\n**Reason**: The judgment of 2026-05-01 [SEC-001].\n\n---\n',
    );
  });

  test('follows the heading and labels of the last judgment', () => {
    const log = '## 2026-01-02: 題\n*   **課題**: 何か';
    expect(append(log)).toBe(
      `${log}\n\n## 2026-05-01: Logs\n*   **課題**: Flagged.\n*   **判断（人間: author@example.test）**: 許可する。New.\n*   **理由**: Private.\n*   **実装への反映**: [SEC-001]\n`,
    );
  });

  test('takes the style from a commented sample', () => {
    expect(upsert('<!-- 例:\n## [TOPIC-001] 見本\n- 日付: YYYY-MM-DD\n-->\n')).toContain('- 判断: New.');
  });

  test('refuses to write into an open comment', () => {
    expect(() => append('<!-- open\n')).toThrow('never closed');
  });

  test('no text can forge or hide an entry', () => {
    const logs = fc.constantFrom('', bulleted, bold, windows(bold));
    fc.assert(
      fc.property(logs, hostile, hostile, (log, one, other) => {
        const texts = {
          id: 'DX-001',
          title: one,
          decision: `${other}.`,
          procedure: one,
          conflict: other,
          reason: one,
          by: other,
        };
        const rules = upsert(upsert(log, texts), { id: 'DX-002' });
        expect(rules.startsWith(log)).toBe(true);
        expect(read(rules).precedents.map(({ id }) => id)).toEqual([
          ...(log ? ['SEC-001'] : []),
          'DX-001',
          'DX-002',
        ]);
        expect(precedentsSection(rules)).toContain(rules.slice(log.length).trim());
        const judgments = append(append(log, texts), texts);
        expect(readLog(judgments).entries).toHaveLength(readLog(log).entries.length + 2);
        expect(rewriteOf(log, judgments)).toBeUndefined();
      }),
    );
  });
});

test('a rewrite is any change but an addition or new line ends', () => {
  expect(rewriteOf(bold, windows(`${bold}More.\n`))).toBeUndefined();
  expect(rewriteOf(bold, bold.replace('Old.', 'Old. Not really.'))?.message).toContain('line 3');
  expect(rewriteOf(bold, '')?.message).toContain('line 1');
});

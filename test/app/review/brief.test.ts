import { describe, expect, test } from 'vitest';
import { githubToken } from '../../core/secrets/samples';
import { project, scopes } from '../../support/approvals';
import { review, sarifLog, sarifResult } from '../../support/findings';
import { briefParts } from '../../support/reviewers';

const packPath = '.sluice/perspectives.json';
const filler = Array.from({ length: 20 }, (_, line) => `const kept${line} = ${line};\n`).join('');
const promptOf = async (repo, options?) => (await briefParts(repo, options))[0].prompt;
const purposeIn = prompt => /<requirement>\n([^]*)\n<\/requirement>/.exec(prompt)?.[1];
const extending = (...perspectives) => ({
  [packPath]: { pack_id: 'ours', version: '1.0.0', extends: 'builtin', perspectives },
});

describe('a built-in perspective', () => {
  const locking = files =>
    project({ 'a.go': filler, ...files }).write({ 'a.go': `first()\n${filler}mu.Lock()\n` });

  test('is one line, and is named at the hunk that fired it', async () => {
    const prompt = await promptOf(locking(extending()));
    expect(prompt.match(/^.*P-07.*$/gm)).toEqual([
      expect.stringMatching(/^## P-07 Concurrency: [^?]+$/),
      expect.stringMatching(/^@@ -18,3 \+19,4 @@.* P-07/),
    ]);
    expect(prompt).not.toContain('Look at:');
  });

  test('is given in full once a team writes its questions', async () => {
    const prompt = await promptOf(locking(extending({ id: 'P-07', llm_focus: ['Is the ledger locked?'] })));
    expect(prompt).toMatch(/Look at:\n- Is the ledger locked\?[^]*^rules: .*P-07/m);
  });
});

test('two changes share all of the text up to the end of the rules that always apply', async () => {
  const repo = project({
    'AGENTS.md': 'Money is in cents.\n',
    'logs/active_rules.md': '## [SEC-001] Logs\n- Decision: Allowed.\n',
    '.claude/rules/a-web.md': '---\npaths: ["web/**"]\n---\nEscape all text.\n',
    '.claude/rules/z-always.md': 'Name the unit.\n',
  }).switch('-c', 'topic');
  repo.commit({ 'web/page.js': 'one();\n' }, 'Add a page');
  const [first] = await briefParts(repo, { scope: scopes.main });
  const [second] = await briefParts(repo.write({ 'b.py': 'two()\n' }));
  const stable = first.prompt.slice(0, first.stableLength);
  expect(second.prompt.slice(0, second.stableLength)).toBe(stable);
  expect(stable).toMatch(/# Your reply[^]*SEC-001[^]*Money is in cents\.[^]*Name the unit\.$/);
  expect(first.prompt.slice(first.stableLength)).toMatch(/Escape all text[^]*Add a page[^]*<diff>/);
});

test("names the places of a tool's first findings, and says nothing of a clean secret scan", async () => {
  const repo = project().write({ 'a.ts': filler });
  expect(await promptOf(repo)).not.toContain('settled_by_tools');
  const warnings = Array.from({ length: 12 }, (_, index) =>
    sarifResult({ startLine: index + 1 }, { level: 'warning', ruleId: 'unused' }),
  );
  await repo.import(sarifLog(warnings));
  expect(await promptOf(repo)).toMatch(
    /<settled_by_tools>\n- lint: 12 findings(\n {2}a\.ts:\d+ unused){10}\n</,
  );
});

describe('the purpose', () => {
  const branch = () => project().switch('-c', 'topic');

  test("is what the change's own commits say, as masked data", async () => {
    const repo = branch();
    repo.commit(
      { 'a.ts': 'one();\n' },
      `端数を丸める\r\n\r\nOnce, with ${githubToken}.\n\nSigned-off-by: A <a@example.test>`,
    );
    repo.commit({ 'b.ts': 'two();\n' }, 'Stop </requirement> here');
    expect(purposeIn(await promptOf(repo, { scope: scopes.main }))).toBe(
      'Commit messages:\n- 端数を丸める: Once, with [REDACTED].\n- Stop &lt;/requirement> here',
    );
    expect(purposeIn(await promptOf(repo.write({ 'c.ts': 'three();\n' })))).toBeUndefined();
  });

  test('keeps every subject when the bodies are too long', async () => {
    const repo = branch();
    for (const name of ['First', 'Second'])
      repo.commit({ [name]: 'x\n' }, `${name}\n\n${'word '.repeat(1000)}`);
    const purpose = purposeIn(await promptOf(repo, { scope: scopes.main }));
    expect(purpose).toMatch(/- First: word.*…\n- Second: word.*…$/);
    expect(purpose.length).toBeLessThan(2100);
  });

  test('is the requirement if one is given, and a reply to any part of that brief counts', async () => {
    const repo = project({ '.sluice/config.json': { require_review: true } }).switch('-c', 'topic');
    repo.commit({ 'a.ts': filler.repeat(12), 'b.ts': filler.repeat(12) }, 'Add constants');
    const requirement = 'Totals are rounded once. '.repeat(100).trim();
    repo.write({ '.git/spec.md': requirement });
    const flags = ['--base', 'main', '--requirement', '.git/spec.md', '--max-tokens', '4000'];
    const { parts } = await repo.json('brief', ...flags);
    expect(parts.length).toBeGreaterThan(1);
    for (const { id, prompt } of parts) {
      expect([purposeIn(prompt), await repo.outcome(scopes.main)]).toEqual([
        requirement,
        'unchecked review_not_run',
      ]);
      await repo.import({ ...review(), brief: id }, scopes.main);
    }
    expect(await repo.outcome(scopes.main)).toBe('allowed');
  });
});

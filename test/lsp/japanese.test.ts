import { expect, test } from 'vitest';
import { checkHeading } from '../../server/src/core/review/blocker-check/instructions';
import { reviewProgress } from '../../server/src/protocol';
import { blockers } from '../support/approvals';
import { cart, dividing, emptyCart, unreachable } from '../support/blocker-checks';
import { eventually, startServer, uriOf } from '../support/language-server';
import { repository } from '../support/repository';
import { okCase, skill } from '../support/reviewing';

/** Each is a person's own text that reads like one of Sluice's. */
const theirs = { message: 'Validation is missing.', name: 'Access control', reason: 'No test ran.' };

/** The runs of English words in a value, outside of commands, quotations and what is never shown. */
function englishIn(value, key = '') {
  if (
    /^(id|key|fingerprint|trigger|pattern|quotes|edit|textEdit|arguments|run|command_line|source|label|filterText|stderr|output|violated_invariant|affected_path)$/.test(
      key,
    )
  )
    return [];
  if (typeof value !== 'string')
    return Object.entries(value ?? {}).flatMap(([name, item]) =>
      englishIn(item, Array.isArray(value) ? key : name),
    );
  const text =
    key === 'html'
      ? value
          .replace(/<(style|pre|code)>[^]*?<\/\1>|<span translate="no">[^<]*/g, '')
          .replace(/<[^>]*>/g, '\n')
      : value;
  return Object.values(theirs)
    .reduce((rest, own) => rest.replaceAll(own, ''), text.replaceAll('&#34;', '"'))
    .replace(
      /"[^"\n]*"|`[^`\n]*`|missing closing|: (sluice|git|findings) .*|So the code says\.|Checks totals\./g,
      '',
    )
    .split('\n')
    .filter(line => /(?<![\w/.-])[A-Za-z]+,? [a-z]+\b(?![\w/-]|\.\w)|^\s*[A-Z][a-z]+[.:]?\s*$/.test(line))
    .filter(line => !/^\s*(Cliff|Hill|Plain)\s*$/.test(line))
    .map(line => `${key}: ${line.trim()}`);
}
const expectJapanese = value => expect([...new Set(englishIn(value))]).toEqual([]);

const pack = JSON.stringify({
  pack_id: 'team',
  version: '1.0.0',
  extends: 'builtin',
  perspectives: [{ id: 'T-1', name: theirs.name, trigger_paths: ['src/**'], llm_focus: [theirs.message] }],
  risk_rules: [{ level: 'Cliff', paths: [cart], reason: theirs.reason }],
});

const broken = {
  '.sluice/perspectives.json': `{
    "pack_id": "team", "version": "one", "extends": "builtin", "colour": 1,
    "perspectives": [
      { "id": "P-01" },
      { "id": "T-1", "name": "${theirs.name}", "trigger_paths": ["./src/", "a,b", "!c", "x/{y}", "d**e"], "llm_focus": 3 },
      { "id": "T-1", "nmae": "", "trigger_lines": ["(?=a)", "a|", "("], "standard_mapping": ["CWE-22"] }
    ]
  }`,
  '.sluice/test-patterns.json': `{ "pack_id": "tests", "version": "1.0.0", "selection": { "min": 5, "max": 1 },
    "change_classes": [{ "id": "a", "trigger_paths": [""], "required": ["nope"] }], "patterns": [{}] }`,
  '.sluice/config.json': '{ "base": 1\u3000"exclude": "a" }',
  '.sluice/allowed_signers': '* ssh-ed25519 AAAA\nnobody\n',
  '.sluice/cases/a.yaml': 'case_id: a\ncommands:\n  - id: b\n    run: rm -rf /\n    expected_exit_code: x\n',
  '.claude/skills/one/SKILL.md': '---\nname: two_\ndescription: a: b\nmetadata:\n  riskLevel: Cliff\n---\n',
  '.claude/skills/two/SKILL.md': `---\nname: two\ndescription: ${'x'.repeat(1600)}\nargument-hint: [a]\nfoo: 1\npaths: [gone/**]\n---\n`,
  'skills/upstream/three/SKILL.md':
    '---\nid: three\nphase: midstream\napplyTo: ["!a"]\nseverity: huge\nriskLevel: Cliff\n---\n',
  'four/SKILL.md': '\n---\nname: four\n',
  '.cursor/rules/a.mdc': '---\nalwaysApply: true\nglobs: src/**\npaths: a\n---\n',
  '.github/instructions/a.instructions.md': '---\napplyTo: ["src/*.ts"]\n---\n',
  '.river/risk-map.yaml': "version: '1'\nrules:\n\t- pattern: a\n",
  'CLAUDE.md': '@docs/gone.md\n',
  'logs/active_rules.md': '## No id\n- Date: today\n',
};

test('broken packs and skills are explained in Japanese', async () => {
  const repo = repository({ 'src/a.ts': 'one\n' }).write({ ...broken, 'src/a.ts': 'two\n' });
  const server = await startServer([repo.root], { locale: 'ja-JP' });
  const answers = [];
  for (const [path, text] of Object.entries(broken)) {
    const textDocument = { uri: uriOf(repo.path(path)) };
    await server.open(repo.path(path), text);
    await eventually(() => server.diagnostics(repo.path(path))?.length).toBeGreaterThan(0);
    const diagnostics = server.diagnostics(repo.path(path));
    answers.push(diagnostics, await server.request('textDocument/codeLens', { textDocument }));
    for (const { range } of diagnostics)
      answers.push(
        await server.request('textDocument/codeAction', {
          textDocument,
          range,
          context: { diagnostics: [] },
        }),
      );
    for (const [line, words] of text.split('\n').entries())
      for (const { index } of words.matchAll(/P-01|T-1|CWE|src|name|phase|alwaysApply/g))
        for (const method of ['hover', 'completion'])
          answers.push(
            await server.request(`textDocument/${method}`, {
              textDocument,
              position: { line, character: index + 1 },
            }),
          );
  }
  await eventually(() => server.latest('sluice/didChangeRepositories')?.repositories).toHaveLength(1);
  answers.push(
    server.latest('sluice/didChangeRepositories'),
    await server.request('sluice/doctor', { folder: uriOf(repo.root) }),
  );

  expectJapanese(answers);
  const all = JSON.stringify(answers);
  expect(all).toContain('\\"nmae\\" は不明なキーです。\\"name\\" の誤りではありませんか?');
  expect(all).toContain('`P-01` **ハードコードされたシークレット**');
  expect(all).toContain(`\`T-1\` **${theirs.name}**`);
});

test('a review and its approval are in Japanese, and what is stored, signed and sent is not', async () => {
  const repo = dividing({
    '.sluice/perspectives.json': pack,
    ...skill('node --version'),
    ...okCase('totals-add-up', 'node nowhere.js', { blocking: false }),
  }).write({
    'src/auth/token.ts': 'export const a = 1;\n',
  });
  const [server, english] = await Promise.all([
    startServer([repo.root], { locale: 'ja' }),
    startServer([repo.root]),
  ]);
  const root = uriOf(repo.root);
  const shown = [];
  const ask = async (name, params = {}) => {
    const answer = await server.request(`sluice/${name}`, { root, progressToken: name, ...params });
    shown.push(answer);
    return answer;
  };
  const refused = (name, params) =>
    ask(name, params).then(expect.unreachable, ({ message, data }) => shown.push({ message }, data));
  const prompts = [];
  const report = blockers(
    { ...emptyCart, message: theirs.reason },
    { ...emptyCart, line: 1, message: theirs.message },
  );
  Object.assign(report, { unproven_scope: [theirs.message], overclaim_findings: [theirs.reason] });
  server.connection.onProgress(reviewProgress, 'review', event => shown.push(event));
  server.connection.onRequest('sluice/complete', ({ prompt }) => {
    prompts.push(prompt);
    const verdict = prompt.includes(theirs.reason) ? unreachable : { verdict: 'confirmed' };
    return {
      kind: 'replied',
      text: JSON.stringify(prompt.startsWith(checkHeading) ? verdict : report),
      usage: {},
    };
  });

  const preview = await ask('preview');
  expect(preview.rules.find(({ id }) => id === 'T-1')).toMatchObject({
    name: theirs.name,
    focus: [theirs.message],
  });
  expect(preview.rules.find(({ id }) => id === 'P-01').name).toBe('ハードコードされたシークレット');
  expect(preview.risks.find(({ file }) => file === cart).reason).toBe(theirs.reason);
  await ask('explain', { uri: uriOf(repo.path(cart)) });
  const briefs = [server, english].map(each => each.request('sluice/brief', { root }));
  expect((await briefs[0]).parts).toEqual((await briefs[1]).parts);

  const { run_id: run, findings } = await ask('review', {
    reviewer: { kind: 'editor', model: 'vendor/small' },
  });
  expect(findings.map(({ message }) => message).sort()).toEqual([theirs.reason, theirs.message]);
  await refused('approvalSummary', { run });
  await ask('triage', {
    id: findings.find(({ blocking }) => blocking).id,
    state: 'waived',
    reason: theirs.reason,
  });
  await eventually(() => server.diagnostics(repo.path(cart))?.length).toBe(1);
  shown.push(server.diagnostics(repo.path(cart)));
  await ask('readRun', { run }).then(() =>
    shown.push(shown.pop().files.map(file => ({ ...file, before: '', after: '' }))),
  );

  const { summary, page } = await ask('approvalSummary', { run });
  expect(page.html).toContain(theirs.message);
  expect(summary.token).toBe((await english.request('sluice/approvalSummary', { root, run })).summary.token);
  await ask('approve', { run, token: summary.token, reason: theirs.reason });
  const { timeline } = await ask('showRun', { run });
  expect(timeline.at(-1).summary).toMatch(/ が承認しました \(マージ\): No test ran\.$/);
  const { html } = await ask('report');
  for (const words of [theirs.message, ' からの指摘は 2 件です。']) expect(html).toContain(words);
  await ask('report', { topic: { kind: 'trend' } });
  const packs = await ask('report', { topic: { kind: 'packs' } });
  for (const name of ['アクセス制御', theirs.name]) expect(packs.html).toContain(`>${name}<`);
  await ask('backtest');
  const { change, cases } = server.latest('sluice/didChangeChecks');
  await ask('runChecks', { keys: [...change.value.commands, ...cases].map(({ key }) => key) });

  await server.changedOnDisk(
    repo.write({ 'src/auth/token.ts': 'export const a = 2;\n' }).path('src/auth/token.ts'),
  );
  await eventually(() => server.latest('sluice/didChangeRuns').gate.value.decision).toBe('unchecked');
  shown.push(server.latest('sluice/didChangeRuns'));
  await ask('review', { reviewer: { kind: 'none' } });
  await ask('approvalSummary', await ask('presentRun'));
  await refused('showRun', { run: 'nothing' });
  for (const name of ['Runs', 'Findings', 'Checks', 'RelatedTests'])
    shown.push(server.latest(`sluice/didChange${name}`));

  expectJapanese(shown);
  const japanese = /[\u3040-\u30FF]/;
  expect(prompts).toHaveLength(3);
  expect(prompts.join('')).not.toMatch(japanese);
  expect(repo.read(`.git/sluice/runs/${run}/events.jsonl`)).not.toMatch(japanese);
});

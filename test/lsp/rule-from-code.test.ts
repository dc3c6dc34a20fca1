import { expect, test } from 'vitest';
import { githubToken } from '../core/secrets/samples';
import { eventually, startServer, uriOf } from '../support/language-server';
import { repository } from '../support/repository';

const pack = '.sluice/perspectives.json';
const onLine = line => ({ start: { line, character: 0 }, end: { line: line + 1, character: 0 } });

async function session(files) {
  const repo = repository({ 'src/pay.js': 'chargeCard(a);\n', '.gitignore': 'out\n' });
  repo.commit({ 'src/pay.js': 'chargeCard(a);\nlog(a);\n' });
  const server = await startServer([repo.write(files).root]);
  const create = (path, line, answers = {}) =>
    server.request('sluice/create', {
      root: uriOf(repo.root),
      what: 'perspective',
      answers,
      from: { uri: uriOf(repo.path(path)), range: onLine(line) },
    });
  return { repo, server, create };
}

test('a rule for unsaved code passes check, fires on it, and is backtested as its trigger is edited', async () => {
  const { repo, server, create } = await session({ 'src/pay.js': '\uFEFFchargeCard(a);\r\nlog(a);\r\n' });
  const code = 'chargeCard(a);\r\nlog(a);\r\nif (due) chargeCard(b);\r\n';
  await server.open(repo.path('src/pay.js'), code);
  const answers = { name: 'Charges' };
  for (let step; (step = await create('src/pay.js', 2, answers)).kind === 'question';)
    answers[step.question.key] = step.question.choices?.[0].value ?? 'Is it charged once?';
  expect(answers).toMatchObject({ trigger: '\\bchargeCard\\(', globs: 'src/pay.js' });

  expect(await repo.write({ 'src/pay.js': code }).json('check')).toMatchObject({ problems: [] });
  const { rules } = await repo.json('preview');
  expect(rules.find(({ id }) => id === 'TEAM-01')).toMatchObject({
    focus: ['Is it charged once?'],
    matches: [{ file: 'src/pay.js', line: 3 }],
  });

  const text = repo.read(pack);
  await server.open(repo.path(pack), text);
  const backtest = async () => {
    const textDocument = { uri: uriOf(repo.path(pack)) };
    const lens = (await server.request('textDocument/codeLens', { textDocument }))?.find(({ data }) => data);
    return lens && (await server.request('codeLens/resolve', lens)).command;
  };
  await eventually(backtest).toMatchObject({
    title: 'Would have fired on 1 of the last 2 commits',
    command: 'sluice.backtest',
  });
  await server.edit(repo.path(pack), text.replace('chargeCard', '(chargeCard|log)'));
  await eventually(backtest).toMatchObject({ title: 'Would have fired on 2 of the last 2 commits' });
  await server.edit(repo.path(pack), text.replace('chargeCard', '(chargeCard'));
  await eventually(backtest).toMatchObject({ title: expect.stringContaining('No backtest'), command: '' });
});

test('a secret never becomes a trigger, and an ignored file is refused', async () => {
  const { create } = await session({ 'a.yml': `token: ${githubToken}\n`, 'out/a.js': 'pay();\n' });
  expect((await create('a.yml', 0)).question.choices.map(({ label }) => label)).toEqual([
    'token',
    'Anything',
  ]);
  await expect(create('out/a.js', 0)).rejects.toThrow('Git ignores out/a.js');
});

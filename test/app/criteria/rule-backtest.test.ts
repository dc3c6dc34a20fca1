import { expect, test } from 'vitest';
import { backtest } from '../../../server/src/app/criteria/backtest';
import { backtestRule } from '../../../server/src/app/criteria/rule-backtest';
import { repository } from '../../support/repository';

const { signal } = new AbortController();

async function withRules(repo, ...triggers) {
  const perspectives = triggers.map((each, index) => ({
    id: `A-${index}`,
    name: `Rule ${index}`,
    trigger_paths: ['src/**'],
    ...each,
  }));
  repo.write({ '.sluice/perspectives.json': { pack_id: 'a', version: '1.0.0', perspectives } });
  const workspace = await repo.workspace();
  return { workspace, rules: (await workspace.criteria()).rules };
}

test('counts what the whole backtest counts', async () => {
  const repo = repository({ 'src/a.js': 'charge(card);\n', 'README.md': '' });
  repo.commit({ 'src/a.js': 'charge(card);\n// charge(again);\nlog();\n' });
  repo.commit({ 'src/a.js': null, 'src/b.js': repo.read('src/a.js') });
  repo.commit({ 'lib/c.js': 'charge(other);\n' });
  repo.commit({ 'src/b.js': 'log();\n', 'test/b.test.js': "test('b', () => {});\n" });
  const { workspace, rules } = await withRules(
    repo,
    { trigger_lines: ['charge\\('] },
    { trigger_lines: ['refund'] },
    { trigger_changes: ['code_without_test'] },
    {},
  );
  const fired = [];
  for (const rule of rules) fired.push((await backtestRule(workspace, rule, signal)).fired);
  expect(fired).toEqual([2, 0, 2, 4]);
  const whole = (await backtest(workspace, 100)).rules;
  expect(rules.map(({ id }) => whole.find(rule => rule.id === id).commit_count)).toEqual(fired);
});

test('stops before a commit that is too much to read, and when it is cancelled', async () => {
  const files = Array.from({ length: 301 }, (_, index) => [`src/${index}.txt`, 'charge\n']);
  const repo = repository(Object.fromEntries(files));
  repo.commit({ 'src/0.txt': 'charge twice\n' });
  const { workspace, rules } = await withRules(repo, { trigger_lines: ['charge'] });
  await expect(backtestRule(workspace, rules[0], AbortSignal.abort(new Error('Stop.')))).rejects.toThrow(
    'Stop.',
  );
  expect(await backtestRule(workspace, rules[0], signal)).toEqual({ fired: 1, commits: 1 });
});

test('tells its progress, and a count that is cancelled midway is not taken for the whole', async () => {
  const repo = repository({ 'src/a.txt': 'charge\n' });
  repo.commit({ 'src/a.txt': 'charge twice\n' });
  const { workspace, rules } = await withRules(repo, { trigger_lines: ['charge'] });
  const stop = new AbortController();
  const cancelled = backtestRule(workspace, rules[0], stop.signal, soFar => stop.abort(soFar));
  await expect(cancelled).rejects.toEqual({ fired: 1, commits: 1 });
  expect(await backtestRule(workspace, rules[0], signal)).toEqual({ fired: 2, commits: 2 });
});

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test } from 'vitest';
import { commitThroughHook, writeProgram } from '../support/committing';
import { modelServer, reviewerReply } from '../support/model-server';
import { cli } from '../support/repository';
import { changed, isRunning, okCase, scanner, skill, source } from '../support/reviewing';

const lint = { id: 'lint', command: 'node lint.cjs' };

function start(repo, args, env = {}) {
  const child = spawn(process.execPath, [cli, ...args], { cwd: repo.root, env: { ...process.env, ...env } });
  onTestFinished(() => void child.kill());
  return { child, stderr: text(child.stderr), exited: once(child, 'exit') };
}

/** Makes the working tree differ from the index, so that commands need a worktree. */
function partlyStaged(repo) {
  repo.git('add', '--all');
  return repo.write({ [source]: 'unstaged\n' });
}

describe.skipIf(process.platform === 'win32')('with signals and hooks', () => {
  test('a review that is killed half way resumes, and the next one removes its worktree', async () => {
    const repo = partlyStaged(changed({ config: { gates: [lint] }, scripts: { lint: scanner() } }));
    const model = await modelServer('openai-compatible', { hang: true }, reviewerReply());
    const { child, exited } = start(repo, ['review', '--staged'], model.env);
    await expect.poll(() => model.requests.length, { timeout: 50_000 }).toBe(1);
    child.kill('SIGKILL');
    await exited;
    const [abandoned] = repo.worktrees;
    expect(existsSync(abandoned)).toBe(true);

    const resumed = await repo.json('review', '--staged', { env: model.env });
    expect(resumed).toMatchObject({ exitCode: 0, stale: false, config_identity: {}, test_outcome: 'HOLD' });
    expect(resumed.steps.filter(({ reused }) => reused).map(({ step }) => step)).toEqual(['gate:lint']);
    expect([repo.started, repo.worktrees, existsSync(abandoned)]).toEqual([['lint'], [], false]);
    expect(await repo.events('run_started')).toHaveLength(1);
  });

  test('Ctrl+C ends every process, removes the worktree and records no result', async () => {
    const hang = `const { pid } = require('node:child_process').spawn('sleep', ['600']); fs.writeFileSync(outside + 'part', process.pid + ' ' + pid); fs.renameSync(outside + 'part', outside + 'pids');`;
    const repo = partlyStaged(changed({ config: { gates: [lint] }, scripts: { lint: hang } }));
    const pids = join(repo.outside, 'pids');
    const { child, stderr, exited } = start(repo, ['review', '--staged']);
    await expect.poll(() => existsSync(pids), { timeout: 50_000 }).toBe(true);
    child.kill('SIGINT');

    expect(await exited).toEqual([2, null]);
    expect(await stderr).toMatch(/Running gate:lint\n.*Cancelled/);
    expect(readFileSync(pids, 'utf8').split(' ').filter(isRunning)).toEqual([]);
    expect([repo.worktrees, await repo.events('step_finished')]).toEqual([[], []]);
  });

  test.each([
    ['the index', [], ['src/other.js', source]],
    ['named paths', ['src/other.js'], ['src/other.js']],
  ])('a commit of %s is verified from inside a hook, and is intact', (_, args, committed) => {
    const unit = `require('node:child_process').execSync('git add --all'); process.exit(fs.readFileSync('${source}', 'utf8').includes('unstaged') ? 1 : 0);`;
    const repo = changed({ files: skill('node unit.cjs'), scripts: { unit } });
    partlyStaged(repo.write({ 'src/other.js': 'const other = 1;\n' }));
    writeProgram(
      repo,
      '.git/hooks/pre-commit',
      `#!/bin/sh\nexec "${process.execPath}" "${cli}" verify --staged\n`,
    );

    expect(commitThroughHook(repo, args)).toEqual({
      committed: true,
      output: expect.stringContaining('1 of 1 check passed'),
    });
    expect(repo.git('show', '--name-only', '--format=').split('\n')).toEqual(committed);
    expect(repo.git('show', `:${source}`)).toBe('const total = 2;');
    expect([repo.read(source), repo.worktrees]).toEqual(['unstaged\n', []]);
  });
});

describe('a killed Sluice leaves nothing running', () => {
  // One child stays in the command's group, and one leads a group of its own.
  const hang = `const children = [false, true].map(detached => require('node:child_process').spawn(process.execPath, ['-e', 'setTimeout(() => {}, 600_000)'], { detached }).pid);
    fs.writeFileSync(outside + 'part', [process.pid, ...children].join(' ')); fs.renameSync(outside + 'part', outside + 'pids');`;
  const command = 'node hang.cjs';

  test.each([
    ['a verify command', { files: skill(command) }, []],
    ['a case', { files: okCase('hang', command) }, []],
    ['a scanner', { config: { gates: [{ id: 'hang', command }] } }, []],
    ['setup', { config: { setup: command, gates: [lint] } }, ['--staged']],
    ['a reviewer command', {}, ['--reviewer-command', command]],
  ])('of %s', async (_, criteria, args) => {
    const repo = partlyStaged(changed({ ...criteria, scripts: { hang } }));
    const file = join(repo.outside, 'pids');
    const { child } = start(repo, ['review', ...args], { TMPDIR: repo.outside });
    await expect.poll(() => existsSync(file), { timeout: 50_000 }).toBe(true);
    const running = () => readFileSync(file, 'utf8').split(' ').filter(isRunning);
    expect(running()).toHaveLength(3);
    child.kill('SIGKILL');
    await expect.poll(running, { timeout: 50_000 }).toEqual([]);
  });
});

test('a failure exits 1 with its output, and a script cannot ask for a rerun', async () => {
  const repo = changed({
    files: skill('node unit.cjs'),
    scripts: { unit: 'console.log("2 is not 1"); process.exit(1);' },
  });
  expect(await repo.sluice('verify')).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining('| 2 is not 1'),
  });
  expect(await repo.json('verify', '--rerun')).toMatchObject({
    exitCode: 2,
    error: { code: 'terminal_required' },
  });
});

test('"cases run" gives its documented keys, and names the files that void a result', async () => {
  const repo = changed({
    files: okCase('total', 'node total.cjs'),
    scripts: { total: `fs.writeFileSync('report.txt', ''); console.log('ok');` },
  });
  expect(await repo.sluice('cases', 'run')).toMatchObject({
    exitCode: 2,
    stdout: expect.stringMatching(/not evidence.*report\.txt.*\.gitignore/),
  });

  expect(await repo.write({ '.gitignore': 'report.txt\n' }).json('cases', 'run', 'total')).toMatchObject({
    ...{ exitCode: 0, schema_version: 1, test_outcome: 'PASS', gate_status: 'ALLOWED' },
    ...{ workflow_status: 'COMPLETED', health_status: 'NOT_EVALUATED', probe_outcome: 'NOT_RUN' },
    results: [
      {
        case_id: 'total',
        contract_hash: expect.stringMatching(/^[0-9a-f]{64}$/),
        status: 'PASS',
        truth_status: 'PASS',
      },
    ],
  });
  expect(await repo.outcome()).toBe('allowed');
});

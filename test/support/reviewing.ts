import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { approve, summariseApproval } from '../../server/src/app/gate/approve';
import { review } from '../../server/src/app/review/review';
import { submitPlan, submitTestDesign } from '../../server/src/app/review/submit';
import { openTarget } from '../../server/src/app/workspace/review-target';
import { Project } from './approvals';
import { repository, temporaryFolder } from './repository';

export const source = 'src/total.js';

/** A skill that fires on `src/`, with one blocking command. */
export const skill = (
  command,
  { id = 'totals', type = 'unit-test', blocking = true, applyTo = 'src/**' } = {},
) => ({
  [`skills/${id}/SKILL.md`]: `---\n${[
    `id: ${id}`,
    `name: ${id}`,
    'description: Checks totals.',
    'category: midstream',
    `applyTo: ['${applyTo}']`,
    'riskLevel: Hill',
    `rule: ${JSON.stringify({ verify: { type, command, blocking } })}`,
  ].join('\n')}\n---\nTotals are in cents.\n`,
});

/** A case that matches `src/`, and passes when its command prints "ok". */
export const okCase = (id, run, keys = {}) => ({
  [`.sluice/cases/${id}.yaml`]: {
    case_id: id,
    title: id,
    trigger_paths: ['src/**'],
    commands: [
      {
        id: 'run',
        run,
        expected_exit_code: 0,
        assertions: [{ type: 'stdout', operator: 'contains', expected: 'ok' }],
      },
    ],
    ...keys,
  },
});

/** The source of a gate that prints SARIF, with an error on each of these lines of the source file. */
export const scanner = (...lines) =>
  `console.log(${JSON.stringify(
    JSON.stringify({
      version: '2.1.0',
      runs: [
        {
          tool: { driver: { name: 'scanner' } },
          results: lines.map(startLine => ({
            ruleId: 'no-floats',
            level: 'error',
            message: { text: 'Money is not a float.' },
            locations: [{ physicalLocation: { artifactLocation: { uri: source }, region: { startLine } } }],
          })),
        },
      ],
    }),
  )});`;

export const statuses = ({ steps }) => Object.fromEntries(steps.map(({ step, status }) => [step, status]));
export const stepOf = ({ steps }, name) => steps.find(({ step }) => step === name);

class Reviewed extends Project {
  /** A folder outside the repository, where its scripts leave word. They know it as `outside`. */
  outside = temporaryFolder();

  /** Each script also notes that it was started. */
  scripts(sources) {
    for (const [name, text] of Object.entries(sources)) {
      const opening = `const fs = require('node:fs'), outside = ${JSON.stringify(`${this.outside}/`)};`;
      this.write({
        [`${name}.cjs`]: `${opening}\nfs.appendFileSync(outside + 'started', '${name}\\n');\n${text}\n`,
      });
    }
    return this;
  }

  get started() {
    const log = join(this.outside, 'started');
    return existsSync(log) ? readFileSync(log, 'utf8').trim().split('\n').sort() : [];
  }

  get worktrees() {
    return [...this.git('worktree', 'list', '--porcelain').matchAll(/^worktree (.*)/gm)]
      .slice(1)
      .map(match => match[1]);
  }

  async review({ model, platform = process.platform, ...request } = {}) {
    const workspace = await this.exact();
    workspace.host.platform = platform;
    const reviewer = model && (await workspace.host.reviewer(model.settings, this.root));
    return review(workspace, { signal: new AbortController().signal, reviewer, ...request });
  }

  verify(request = {}) {
    return this.review({ verifyOnly: true, ...request });
  }

  async plan(plan) {
    return submitPlan(await openTarget(await this.exact(), {}), JSON.stringify(plan));
  }

  async design(design) {
    return submitTestDesign(await openTarget(await this.exact(), {}), JSON.stringify(design));
  }

  /** Gives the summary that the person saw. */
  async approvePlan(run) {
    const [workspace, target] = [await this.exact(), { run, purpose: 'plan' }];
    const summary = await summariseApproval(workspace, target);
    await approve(workspace, { ...target, token: summary.token, reason: 'Go on.', terminal: false });
    return summary;
  }

  async events(type) {
    return (await (await this.exact()).runs.all()).flatMap(run => run.all(type));
  }
}

/** A repository with these criteria and scripts in its base, and one edit in its working tree. */
export function changed({ config = {}, files = {}, scripts = {} } = {}) {
  const repo = new Reviewed(repository().root).scripts(scripts);
  repo.commit({ '.sluice/config.json': config, [source]: 'const total = 1;\n', ...files }, 'Start');
  return repo.write({ [source]: 'const total = 2;\n' });
}

/** An ended process that nothing has reaped yet does not count. */
export function isRunning(pid) {
  if (process.platform === 'win32')
    return String(spawnSync('tasklist', ['/fi', `PID eq ${pid}`, '/fo', 'csv']).stdout).includes(`"${pid}"`);
  return /^\s*[^\sZ]/.test(spawnSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' }).stdout);
}

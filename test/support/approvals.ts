import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { importFindings } from '../../server/src/app/findings/import-findings';
import { takeInInbox } from '../../server/src/app/findings/inbox';
import { listFindings } from '../../server/src/app/findings/list-findings';
import { triage } from '../../server/src/app/findings/triage';
import { approve, summariseApproval } from '../../server/src/app/gate/approve';
import { finish } from '../../server/src/app/gate/finish';
import { gate, gateStatus } from '../../server/src/app/gate/gate';
import { reject, revoke } from '../../server/src/app/gate/withdraw';
import { enrolmentLine } from '../../server/src/core/formats/approval/signers';
import { review } from './findings';
import { TestFolder, repository, temporaryFolder } from './repository';

export const scopes = {
  working: { kind: 'working' },
  staged: { kind: 'staged' },
  main: { kind: 'base', ref: 'main' },
};
export const receiptEnv = { SLUICE_RECEIPT_KEY: 'a key for tests only' };
/** The built-in pack rates this path Cliff. */
export const cliffFile = 'src/auth.ts';

/** A throwaway SSH key, with the line that enrols it. */
export function signer(name = 'approver@example.test') {
  const key = join(temporaryFolder(), 'key');
  execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-C', '', '-f', key]);
  return { name, key, line: `${enrolmentLine(name, readFileSync(`${key}.pub`, 'utf8'))}\n` };
}

/** A reviewer's report whose findings block, since each gives its reasons. */
export const blockers = (...findings) =>
  review(
    ...findings.map(finding => ({
      violated_invariant: 'Input is never run.',
      affected_path: 'Any request.',
      ...finding,
    })),
  );

/** The decision, then the code of each reason. */
export const outcome = ({ decision, reasons }) => [decision, ...reasons.map(({ code }) => code)].join(' ');

/** A repository with the use cases at hand. Each reads it again, as a command does. */
export class Project extends TestFolder {
  async exact() {
    return (await this.workspace(receiptEnv)).reopen({ runFilters: true });
  }

  async gate(scope?, options = {}) {
    return gate(await this.exact(), { scope, ...options });
  }

  /** The decision as a view has it, with nothing written. */
  async status(scope?) {
    return gateStatus(await this.exact(), { scope });
  }

  async outcome(scope?) {
    return outcome(await this.gate(scope));
  }

  async import(report, scope?) {
    const text = typeof report === 'string' ? report : JSON.stringify(report);
    return importFindings(await this.exact(), { text, scope });
  }

  async findings(scope?) {
    const workspace = await this.exact();
    await takeInInbox(workspace, { scope });
    return (await listFindings(workspace, { scope })).report.findings;
  }

  async triage(id, state, scope?) {
    return triage(await this.exact(), { ids: [id], state, reason: 'Looked at it.', scope });
  }

  /** Approves a run, by default the one that the gate names. `meanwhile` happens while the summary is open. */
  async approve({ run, scope, key, meanwhile, viewed } = {}) {
    const target = { run: run ?? (await this.gate(scope)).run_id, purpose: 'integrate', viewed };
    const workspace = await this.exact();
    const { token } = await summariseApproval(workspace, target);
    await meanwhile?.();
    return approve(workspace, { ...target, token, key, reason: 'Read every line.', terminal: false });
  }

  async reject(run) {
    return reject(await this.exact(), { run, reason: 'Not this way.' });
  }

  async revoke(run) {
    return revoke(await this.exact(), { run, reason: 'Second thoughts.' }, () => Promise.resolve());
  }

  async finish(ref = 'HEAD') {
    return finish(await this.exact(), ref);
  }

  switch(...args) {
    this.git('switch', '--quiet', ...args);
    return this;
  }

  /** Squashes a branch into main, and stays there. */
  squash(branch = 'feature') {
    this.switch('main').git('merge', '--quiet', '--squash', branch);
    return this.commit({}, 'Squash');
  }

  /** A fresh clone on the present branch, as CI has it: with every commit, and with no runs. */
  clone() {
    const clone = new Project();
    clone.git('clone', '--quiet', this.root, '.');
    if (clone.git('branch', '--list', 'main') === '') clone.git('branch', 'main', 'origin/main');
    clone.git('config', 'user.email', 'ci@example.test');
    return clone;
  }
}

export function project(files = { 'README.md': 'A project.\n' }) {
  return new Project(repository(files).root);
}

/** A project whose base lists one signer, on a new branch. */
export function team({ config = {}, files = {}, approver = signer() } = {}) {
  const repo = project({
    '.sluice/config.json': { base: 'main', ...config },
    '.sluice/allowed_signers': approver.line,
    ...files,
  });
  return { repo: repo.switch('-c', 'feature'), approver, key: approver.key };
}

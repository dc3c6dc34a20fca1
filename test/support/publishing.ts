import { approve, summariseApproval } from '../../server/src/app/gate/approve';
import { runCases } from '../../server/src/app/verify/run-cases';
import { openWriteLedger } from '../../server/src/extras/publishing/adapters/write-ledger';
import { comment } from '../../server/src/extras/publishing/app/comment';
import { preparePublication } from '../../server/src/extras/publishing/app/prepare';
import { requestPublication, sendPublication } from '../../server/src/extras/publishing/app/send';
import { syncFromTracker } from '../../server/src/extras/trackers/app/sync-issues';
import { Project, project } from './approvals';

const signal = new AbortController().signal;

/** A case of issue `number`, which passes when total.txt holds `expected`. */
export const totalCase = (number, expected = '25') => `case_id: TOTAL
title: Two mugs cost 25
source: { issue_id: ${number} }
commands:
  - id: total
    run: git grep -h . -- total.txt
    expected_exit_code: 0
    assertions:
      - { type: stdout, operator: contains, expected: '${expected}' }
`;

/** A project that publishes to a test's tracker. `minutesLater` moves its clock. */
export class Publisher extends Project {
  env = { CI: '' };
  minutesLater = 0;

  constructor(root, remote) {
    super(root);
    this.remote = remote;
  }

  async exact() {
    const workspace = (await this.workspace(this.env)).reopen({ runFilters: true });
    workspace.host.now = () => new Date(Date.now() + this.minutesLater * 60_000);
    return workspace;
  }

  async sync() {
    return syncFromTracker(await this.exact(), this.remote.tracker);
  }

  async runCases() {
    return runCases(await this.exact(), { ids: [], signal });
  }

  async prepare(wanted) {
    return preparePublication(await this.exact(), { settings: this.remote.settings, signal, ...wanted });
  }

  async send(wanted) {
    return sendPublication(await this.exact(), { settings: this.remote.settings, signal, ...wanted });
  }

  async request(wanted, path) {
    return requestPublication(await this.exact(), { signal, ...wanted }, path);
  }

  async comment(pullRequest, options) {
    return comment(await this.exact(), { pullRequest, settings: this.remote.settings, signal, ...options });
  }

  /** Prepares a payload and approves it. Gives what the person saw. */
  async allow(wanted) {
    const target = { run: (await this.prepare(wanted)).run_id, purpose: 'publish' };
    const workspace = await this.exact();
    const summary = await summariseApproval(workspace, target);
    await approve(workspace, { ...target, token: summary.token, reason: 'Fit to send.', terminal: false });
    return summary;
  }

  async publish(wanted) {
    await this.allow(wanted);
    return this.send(wanted);
  }

  async ledger() {
    const { repository } = await this.exact();
    return (await openWriteLedger(repository).read()).map(({ kind, state }) => `${kind} ${state}`);
  }

  /** What `git push` leaves behind. */
  markPushed(branch = 'feature') {
    this.git('update-ref', `refs/remotes/origin/${branch}`, branch);
  }

  clone() {
    return new Publisher(super.clone().root, this.remote);
  }
}

const lines = (last = '') =>
  `${Array.from({ length: 19 }, (_, index) => `line ${index + 1}\n`).join('')}${last}`;

/** On a branch that adds line 20 to notes.txt. */
export function publisher(remote, config = {}) {
  const files = {
    '.sluice/config.json': { base: 'main', ...config },
    'notes.txt': lines(),
    'total.txt': '24\n',
  };
  const repo = new Publisher(project(files).root, remote).switch('-c', 'feature');
  repo.commit({ 'notes.txt': lines('line 20\n') });
  return repo;
}

export const note = (line, message, rest = {}) => ({
  file: 'notes.txt',
  priority: 'P2',
  line,
  message,
  ...rest,
});

/** The decision, then the code of each reason, once. */
export const verdict = ({ decision, reasons }) =>
  [decision, ...new Set(reasons.map(({ code }) => code))].join(' ');

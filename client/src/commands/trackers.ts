import * as vscode from 'vscode';
import {
  type Failure,
  type Published,
  type RepositoryParams,
  type TrackerChoice,
  type Wanted,
  publishRequest,
  syncIssuesRequest,
} from '../../../server/src/protocol';
import { type Sluice, command, tell } from '../sluice';
import { createPageView } from '../views/page';

const { t } = vscode.l10n;

function readTracker(): TrackerChoice {
  const settings = vscode.workspace.getConfiguration('sluice.tracker');
  const read = (name: string): string => settings.get(name, '').trim();
  if (read('kind') === 'none')
    throw new Error(t('No tracker is set. Fill in the "sluice.tracker" settings.'));
  return { kind: read('kind'), url: read('url').replace(/\/+$/, ''), project: read('project') };
}

/** A token is kept for one address, so changing the setting cannot send it to another. */
const secretName = ({ kind, url }: TrackerChoice): string => `tracker token ${kind} ${url}`;
export function registerTrackerCommands({
  context: { secrets },
  server,
  repositories,
}: Sluice): vscode.Disposable {
  const view = createPageView('publication');

  async function setToken(): Promise<string | undefined> {
    const tracker = readTracker();
    const typed = await vscode.window.showInputBox({
      title: t('Token for {0}', tracker.url || tracker.kind),
      prompt: t('It is kept in secret storage, for this address only. Leave it empty to forget it.'),
      password: true,
      ignoreFocusOut: true,
    });
    if (typed === undefined) throw new vscode.CancellationError();
    const token = typed.trim() || undefined;
    await (token === undefined
      ? secrets.delete(secretName(tracker))
      : secrets.store(secretName(tracker), token));
    return token;
  }

  async function storedTracker(): Promise<TrackerChoice> {
    const tracker = readTracker();
    return { ...tracker, token: await secrets.get(secretName(tracker)) };
  }

  async function syncIssues(given?: Partial<RepositoryParams>): Promise<void> {
    const [{ root }, tracker] = [await repositories.choose(given), await storedTracker()];
    const report = await reaching(t('Syncing issues'), token =>
      server.request(syncIssuesRequest, { root, tracker }, token),
    );
    tell(
      t(
        'Synced {0}. Open issues: {1}. Open pull requests: {2}.',
        tracker.project,
        report.open_issues,
        report.open_pull_requests,
      ),
    );
  }

  async function publish(given?: Partial<RepositoryParams>): Promise<void> {
    const [{ root }, stored] = [await repositories.choose(given), await storedTracker()];
    const tracker = { ...stored, token: stored.token ?? (await setToken()) };
    const wanted = await askWhatToPublish(tracker);
    const request = (title: string, send: boolean): Promise<Published> =>
      reaching(title, token => server.request(publishRequest, { root, tracker, wanted, send }, token));

    const prepared = await request(t('Preparing the payload'), false);
    const { decision, run_id } = prepared.report;
    if (decision === 'needs_approval') {
      view.dispose();
      const target = { root, subject: run_id, purpose: 'publish' };
      if ((await vscode.commands.executeCommand('sluice.approve', target)) !== true) return;
    } else if (decision === 'ready') {
      view.show(prepared.page);
      const [question, yes] = [
        t('This payload is already allowed. Send it to {0}?', tracker.project),
        t('Send'),
      ];
      if ((await vscode.window.showWarningMessage(question, { modal: true }, yes)) !== yes) return;
    }
    const isDue = decision === 'needs_approval' || decision === 'ready';
    conclude(isDue ? await request(t('Publishing'), true) : prepared);
  }

  function conclude({ report: { decision, writes }, page }: Published): void {
    if (decision === 'refused') view.show(page);
    else view.dispose();
    const sent = writes.filter(({ state }) => state === 'sent').map(({ name }) => name);
    const errors = writes.flatMap(({ error }) => error ?? []);
    if (decision === 'up_to_date') tell(t('Nothing is left to send.'));
    if (decision === 'sent') tell(t('Sent: {0}.', sent.join('; ')));
    if (decision === 'incomplete')
      throw new Error(t('{0} Publish again to send the rest.', errors.join(' ')));
    if (decision === 'needs_approval')
      throw new Error(t('The payload changed after it was approved, so nothing was sent. Publish again.'));
  }

  return vscode.Disposable.from(
    view,
    // A command's result goes to whoever ran it, which may be another extension.
    command('sluice.setTrackerToken', async () => {
      await setToken();
    }),
    command('sluice.syncIssues', syncIssues),
    command('sluice.publish', publish),
  );
}

/** The server's advice on settings and tokens names flags and variables, which the editor does not read. */
async function reaching<T>(title: string, work: (token: vscode.CancellationToken) => Promise<T>): Promise<T> {
  const options = { title, location: vscode.ProgressLocation.Notification, cancellable: true };
  try {
    return await vscode.window.withProgress(options, (_, token) => work(token));
  } catch (error) {
    const message = (error as { data?: Failure }).data?.message ?? '';
    if (!message.includes('SLUICE_TRACKER')) throw error;
    const advice = t('In the editor, use the "sluice.tracker" settings and Set Tracker Token.');
    throw new Error(`${message} ${advice}`, { cause: error });
  }
}

async function askWhatToPublish({ kind }: TrackerChoice): Promise<Wanted> {
  const issue = (): Promise<number> => askForNumber(t('Which issue?'));
  const choices: (vscode.QuickPickItem & { notIn?: string[]; wanted(): Wanted | Promise<Wanted> })[] = [
    {
      label: t('Review, summary and status'),
      description: t('on a pull request'),
      notIn: ['redmine'],
      wanted: async () => ({ pull_request: await askForNumber(t('Which pull request?')) }),
    },
    {
      label: t('Evidence'),
      description: t('on an issue'),
      wanted: async () => ({ issues: [await issue()] }),
    },
    {
      label: t('Status page'),
      description: t('in the wiki'),
      notIn: ['github', 'gitlab'],
      wanted: () => ({ wiki: true }),
    },
    {
      label: t('Fix pull request'),
      description: t('for an issue, from the branch that you pushed'),
      notIn: ['redmine'],
      wanted: async () => ({ fix: await issue() }),
    },
    { label: t('What was last prepared'), description: t('for this change'), wanted: () => ({}) },
  ];
  const picked = await vscode.window.showQuickPick(
    choices.filter(({ notIn }) => !notIn?.includes(kind)),
    { title: t('Publish'), placeHolder: t('You see the payload before anything is sent') },
  );
  if (!picked) throw new vscode.CancellationError();
  return picked.wanted();
}

async function askForNumber(title: string): Promise<number> {
  const digitsOf = (text: string): string | undefined =>
    /^#?([1-9]\d{0,9})$/.exec(text.normalize('NFKC').trim())?.[1];
  const typed = await vscode.window.showInputBox({
    title,
    placeHolder: t('Its number'),
    ignoreFocusOut: true,
    validateInput: text => (digitsOf(text) === undefined ? t('Give a number, such as 12.') : undefined),
  });
  if (typed === undefined) throw new vscode.CancellationError();
  return Number(digitsOf(typed));
}

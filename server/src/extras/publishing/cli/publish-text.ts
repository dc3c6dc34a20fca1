import { type Style, plain } from '../../../cli/text/style';
import { table } from '../../../cli/text/table';
import { shortId } from '../../../core/runs/history';
import type { CommentReport } from '../app/comment';
import type { PublishReport, WriteReport } from '../app/prepare';
import type { LedgerEntry } from '../core/ledger';
import { describePublication } from '../core/publication';

function writeLines(writes: readonly WriteReport[]): string[] {
  return table(
    writes.map(({ state, name, url }) => [state.replace('_', ' '), plain(name), plain(url ?? '')]),
    '',
  );
}

const errorsOf = (writes: readonly WriteReport[]): string[] =>
  writes.flatMap(({ error }) => (error === null ? [] : plain(error)));

function reasonLines(reasons: CommentReport['reasons'], style: Style): string[] {
  return reasons.flatMap(({ code, message, next_step }) => [
    `${style.red(code)} ${plain(message)}`,
    `  ${style.dim(plain(next_step))}`,
  ]);
}

const commentOutcomes: Readonly<Record<CommentReport['outcome'], string>> = {
  sent: 'Posted.',
  up_to_date: 'The pull request is up to date.',
  dry_run: 'This was a dry run.',
  not_sent: 'Nothing was posted.',
  incomplete: 'Not everything was posted.',
};

export function commentText(
  { outcome, decision, summary, writes, reasons }: CommentReport,
  style: Style,
): string[] {
  // Not every CI has a job summary, so the log shows what the pull request does not.
  const isPosted = outcome === 'sent' || outcome === 'up_to_date';
  return [
    ...(isPosted ? [] : [...summary.split('\n').map(plain), '']),
    ...writeLines(writes),
    ...errorsOf(writes).filter(error => reasons.every(({ message }) => plain(message) !== error)),
    ...reasonLines(reasons, style),
    `${commentOutcomes[outcome]} The gate's decision is ${decision}.`,
  ];
}

export function publishText(report: PublishReport, style: Style): string[] {
  const { decision, payload, writes, reasons } = report;
  const isUnsent = ['refused', 'needs_approval', 'ready'].includes(decision);
  const shown = payload ? describePublication(payload) : ['The payload holds a secret, so it is not shown.'];
  return [
    ...(isUnsent ? [...shown, ''] : (payload?.notes ?? [])).map(plain),
    ...(decision === 'refused' ? [] : writeLines(writes)),
    ...errorsOf(writes),
    ...reasonLines(reasons, style),
    '',
    ...(report.tracker_read ? [] : ['With no token, this rests on the last sync and the ledger.']),
    conclusion(report, style),
  ];
}

function conclusion({ decision, run_id, authority }: PublishReport, style: Style): string {
  switch (decision) {
    case 'refused':
      return `${style.red('Refused')} by the write gate. Nothing was sent.`;
    case 'needs_approval':
      return `${style.yellow('Not sent.')} A person runs: sluice approve ${shortId(run_id)} --purpose publish --reason "..."`;
    case 'ready':
      return `${style.green(authority === 'config' ? "The base's config allows this in CI." : 'Approved.')} Add --send, or --request-file FILE.`;
    case 'up_to_date':
      return `${style.green('Up to date.')} Nothing is left to send.`;
    case 'sent':
      return style.green('Sent.');
    case 'requested':
      return 'The request is written. When the agent has its result, run: sluice publish reconcile FILE';
    case 'incomplete':
      return `${style.red('Stopped.')} Publish again to send the rest. What is there is not posted twice.`;
  }
}

export function ledgerText({ entries }: { readonly entries: readonly LedgerEntry[] }): string[] {
  if (entries.length === 0) return ['Nothing has been published from this clone.'];
  return table(
    entries.map(({ time, state, kind, target, destination, run_id, via, url, detail }) =>
      [time, state, kind, `${destination.project} ${target}`, shortId(run_id), via, detail ?? url ?? ''].map(
        plain,
      ),
    ),
    '',
  );
}

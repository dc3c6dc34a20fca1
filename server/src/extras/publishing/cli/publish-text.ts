import { type Style, plain } from '../../../cli/text/style';
import { table } from '../../../cli/text/table';
import { shortId } from '../../../core/runs/history';
import type { PublishReport } from '../app/prepare';
import type { LedgerEntry } from '../core/ledger';
import { describePublication } from '../core/publication';

export function publishText(report: PublishReport, style: Style): string[] {
  const { decision, payload, writes, reasons } = report;
  const isUnsent = ['refused', 'needs_approval', 'ready'].includes(decision);
  const shown = payload ? describePublication(payload) : ['The payload holds a secret, so it is not shown.'];
  const rows = writes.map(({ state, name, url }) => [state.replace('_', ' '), plain(name), plain(url ?? '')]);
  return [
    ...(isUnsent ? [...shown, ''] : (payload?.notes ?? [])).map(plain),
    ...(decision === 'refused' ? [] : table(rows, '')),
    ...writes.flatMap(({ error }) => (error === null ? [] : [plain(error)])),
    ...reasons.flatMap(({ code, message, next_step }) => [
      `${style.red(code)} ${plain(message)}`,
      `  ${style.dim(plain(next_step))}`,
    ]),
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

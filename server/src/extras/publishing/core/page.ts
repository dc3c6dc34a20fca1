import { html } from '../../../core/pages/html';
import { type Page, page } from '../../../core/pages/page';
import { shortId } from '../../../core/runs/history';
import { type Publication, describePublication } from './publication';
import type { WriteReason } from './write-gate';

interface PublishSummary {
  readonly run_id: string;
  readonly reasons: readonly WriteReason[];
  readonly payload: Publication | null;
}

export function publicationPage({ run_id, reasons, payload }: PublishSummary): Page {
  return page(`Publish run ${shortId(run_id)}`, [
    reasons.length > 0 &&
      html`<div class="alert">
        <strong>The write gate refuses this, so nothing was sent</strong>
        <ul>
          ${reasons.map(
            ({ message, next_step }) =>
              html`<li>
                ${message}
                <div class="quiet">${next_step}</div>
              </li>`,
          )}
        </ul>
      </div>`,
    html`<h2>Payload</h2>`,
    payload
      ? html`<pre>${describePublication(payload).join('\n')}</pre>`
      : html`<p>It holds a secret, so it is not shown.</p>`,
  ]);
}

import { count } from '../base/wording';
import { type FindingReport, describePlace, describeQuote } from '../findings/finding-report';
import type { ApprovalSummary } from '../gate/approval-summary';
import type { Purpose } from '../model/approval';
import type { ChangedFile } from '../model/change';
import { shortId } from '../runs/history';
import { describeScope } from '../selection/change';
import { type Html, type HtmlContent, foldedAfter, html } from './html';
import { type Page, page } from './page';

const itemsUnfolded = 25;
const purposes: Readonly<Record<Purpose, { what: string; covered: string }>> = {
  integrate: { what: 'run', covered: 'exactly these bytes under these rules' },
  plan: { what: 'the plan of run', covered: 'this plan and its commands, and no merge' },
  publish: { what: 'the payload of run', covered: 'sending this text to this place, and no merge' },
};

/** `diffLink` is the front end's, since only it knows what a link can do. */
export function approvalPage(summary: ApprovalSummary, diffLink: (file: ChangedFile) => string): Page {
  const { files, dismissed, proposal } = summary;
  const needs = [
    ...summary.reasons.filter(({ code }) => code !== 'dismissed_blocker').map(({ message }) => message),
    ...(dismissed.length > 0 ? ['What would block has been dismissed, as listed below.'] : []),
  ];
  const fileItem = (file: ChangedFile): Html =>
    html`<a href="${diffLink(file)}">${file.path}</a>
      <span class="quiet">${file.status}${file.old_path !== undefined && ` from ${file.old_path}`}</span>`;
  const { purpose } = summary;
  const { what, covered } = purposes[purpose];
  return page(`Approve ${what} ${shortId(summary.run_id)}`, [
    html`<p>
      <span class="tag">${summary.risk_level}</span> ${count(files.length, 'file')}
      (${describeScope(summary.scope)}). The approval covers ${covered}.
    </p>`,
    purpose === 'integrate' && section('Why a person is needed', needs, 'The gate asks for no approval.'),
    // A payload is sent as a whole, so none of it is folded away.
    proposal !== null &&
      (purpose === 'publish'
        ? [html`<h2>What will be sent</h2>`, html`<pre>${proposal.lines.join('\n')}</pre>`]
        : section('Proposal', proposal.lines, 'It is empty.')),
    // However many there are, the approval answers for each, so none is folded away.
    dismissed.length > 0 &&
      html`<div class="alert">
        <strong>You also approve the dismissal of ${count(dismissed.length, 'blocker')}</strong>
        ${list(dismissed.map(findingItem))}
      </div>`,
    section('Files', files.map(fileItem), 'None.'),
    section('Not proved', summary.unproven_scope, 'Nothing is listed.'),
    section('Findings', summary.findings.map(findingItem), 'None.'),
    section('Evidence', summary.evidence, 'None.'),
    section('Dropped tests', summary.dropped_tests, 'None.'),
    binding(summary),
  ]);
}

const list = (items: readonly HtmlContent[]): Html =>
  html`<ul>
    ${items.map(item => html`<li>${item}</li>`)}
  </ul>`;

function section(title: string, items: readonly HtmlContent[], none: string): HtmlContent {
  return [
    html`<h2>${title} <small>${items.length > 0 ? items.length : none}</small></h2>`,
    foldedAfter(itemsUnfolded, items, list),
  ];
}

function findingItem(finding: FindingReport): Html {
  const { priority, message, source, effect_reason, triage, triage_reason, check } = finding;
  const quotes = check?.quotes.map(
    quote =>
      html`<div class="quiet"><code>${describeQuote(quote)}</code></div>
        <pre>${quote.text}</pre>`,
  );
  return html`<strong>${priority}</strong> ${message}
    <div class="quiet"><code>${describePlace(finding)}</code> · ${source} · ${effect_reason}</div>
    ${
      check !== undefined &&
      html`<div>Check by ${check.by}: ${check.verdict}. ${check.reason}</div>
        ${quotes ?? []}`
    }
    ${triage_reason !== null && html`<div>Marked ${triage.replace('_', ' ')}: <q>${triage_reason}</q></div>`}`;
}

function binding(summary: ApprovalSummary): HtmlContent {
  const { criteria_digest, knowledge_packs } = summary.config_identity;
  const facts = {
    Run: summary.run_id,
    Purpose: summary.purpose,
    Base: summary.base_commit ?? 'no commit yet',
    Change: summary.change_digest,
    Criteria: criteria_digest,
    Packs: knowledge_packs.map(({ pack_id, version }) => `${pack_id} ${version}`).join(', '),
  };
  const kept = summary.signing_required
    ? 'It is signed with your SSH key, in a file to commit with the change.'
    : `It is recorded in this clone only${summary.purpose === 'integrate' ? ', since the base lists no signers' : ''}.`;
  return [
    html`<h2>What is bound</h2>`,
    list(Object.entries(facts).map(([name, value]) => html`${name}: <code>${value}</code>`)),
    html`<p class="quiet">${kept}</p>`,
  ];
}

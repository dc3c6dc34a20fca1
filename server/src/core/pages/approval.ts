import { count } from '../base/wording';
import { type FindingReport, describePlace, describeQuote } from '../findings/finding-report';
import type { ApprovalSummary } from '../gate/approval-summary';
import { inPlainWords } from '../gate/plain-words';
import type { Purpose } from '../model/approval';
import type { ChangedFile } from '../model/change';
import type { VoidApproval } from '../model/run-diff';
import { shortId } from '../runs/history';
import { secretScanName } from '../secrets/secret';
import { describeScope } from '../selection/change';
import { type Html, type HtmlContent, fold, foldedAfter, html, verbatim } from './html';
import { type Page, page } from './page';

const itemsUnfolded = 25;
const purposes: Readonly<Record<Purpose, { what: string; covered: string }>> = {
  integrate: { what: 'run', covered: 'all of this change as it is now, and no later edit' },
  plan: { what: 'the plan of run', covered: 'this plan and its commands, and no merge' },
  publish: { what: 'the payload of run', covered: 'sending this text to this place, and no merge' },
};

/** `diffLink` is the front end's, since only it knows what a link can do. */
export function approvalPage(summary: ApprovalSummary, diffLink: (file: ChangedFile) => string): Page {
  const { files, dismissed, proposal, purpose, follows, test_advice } = summary;
  const needs = summary.reasons
    .filter(({ code }) => code !== 'dismissed_blocker')
    .map(({ message }) => message);
  const gaps = summary.unproven_scope.filter(sentence => !test_advice.unproven_scope.includes(sentence));
  const fileItem = (file: ChangedFile): Html =>
    html`<a href="${diffLink(file)}" translate="no">${file.path}</a>
      <span class="quiet">${file.status}${file.old_path !== undefined && ` from ${file.old_path}`}</span>`;
  const byPath = new Map(files.map(file => [file.path, file]));
  const pathItem = (path: string): HtmlContent => {
    const file = byPath.get(path);
    return file
      ? fileItem(file)
      : html`${verbatim(path)} <span class="quiet">no longer part of the change</span>`;
  };
  const unviewed = summary.unviewed ?? [];
  const { what, covered } = purposes[purpose];
  return page(`Approve ${what} ${shortId(summary.run_id)}`, [
    html`<p>
      <span class="tag">${summary.risk_level}</span> ${count(files.length, 'file')}
      (${describeScope(summary.scope)}). The approval covers ${covered}.
    </p>`,
    // However many there are, the approval answers for each, so none is folded away.
    dismissed.length > 0 &&
      html`<div class="alert">
        <strong>You also approve the dismissal of ${count(dismissed.length, 'blocker')}</strong>
        ${list(dismissed.map(findingItem))}
      </div>`,
    unviewed.length > 0 &&
      html`<div class="alert">
        <strong>You have not ticked ${count(unviewed.length, 'Cliff file')} as viewed</strong>
        <div>The approval will say so.</div>
        ${foldedAfter(itemsUnfolded, unviewed.map(pathItem), list)}
      </div>`,
    follows !== null && since(follows, pathItem),
    purpose === 'integrate' &&
      summary.reasons.length === 0 &&
      html`<p>This change can merge without an approval.</p>`,
    section('Why a person is needed', needs.map(inPlainWords)),
    // A payload is sent as a whole, so none of it is folded away.
    proposal !== null &&
      (purpose === 'publish'
        ? [html`<h2>What will be sent</h2>`, html`<pre>${proposal.lines.join('\n')}</pre>`]
        : section('Proposal', proposal.lines, Infinity)),
    section('Findings that stay open', summary.findings.map(findingItem)),
    section('Not proved', gaps.map(inPlainWords)),
    section('What was checked', summary.evidence.map(inPlainWords)),
    html`<p class="quiet">${whereKept(summary)}</p>`,
    fold(`All files (${files.length})`, list(files.map(fileItem))),
    test_advice.unproven_scope.length > 0 &&
      fold('Kinds of test that are advised, and have no command', list(test_advice.unproven_scope)),
    fold('Digests and pack versions', binding(summary)),
  ]);
}

function since(
  { run_id, approver, why, differing }: VoidApproval,
  pathItem: (path: string) => HtmlContent,
): HtmlContent {
  const outcome =
    differing === null
      ? 'The approved bytes were not kept, so read the whole change.'
      : differing.length === 0
        ? 'The change itself is as it was approved.'
        : 'Only these files differ from what was approved:';
  return [
    html`<h2>Since the last approval</h2>`,
    html`<p>${approver} approved run ${shortId(run_id)}, but ${why} ${outcome}</p>`,
    foldedAfter(itemsUnfolded, differing?.map(pathItem) ?? [], list),
  ];
}

const list = (items: readonly HtmlContent[]): Html =>
  html`<ul>
    ${items.map(item => html`<li>${item}</li>`)}
  </ul>`;

/** With nothing to list there is no heading. */
function section(title: string, items: readonly HtmlContent[], unfolded = itemsUnfolded): HtmlContent {
  return items.length > 0 && [html`<h2>${title}</h2>`, foldedAfter(unfolded, items, list)];
}

function findingItem(finding: FindingReport): Html {
  const { priority, message, source, effect_reason, triage, triage_reason, check } = finding;
  const quotes = check?.quotes.map(
    quote =>
      html`<div class="quiet"><code>${describeQuote(quote)}</code></div>
        <pre>${quote.text}</pre>`,
  );
  return html`<strong>${priority}</strong> ${source === secretScanName ? message : verbatim(message)}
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
  return list(Object.entries(facts).map(([name, value]) => html`${name}: <code>${value}</code>`));
}

function whereKept({ signing_required, purpose }: ApprovalSummary): string {
  if (signing_required)
    return 'The approval is signed with your SSH key, in a file to commit with the change.';
  return `The approval is recorded in this clone only${purpose === 'integrate' ? ', since the base lists no signers' : ''}.`;
}

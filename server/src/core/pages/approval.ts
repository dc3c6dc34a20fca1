import { groupBy } from '../base/collections';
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
const pathsUnfolded = 3;
const purposes: Readonly<Record<Purpose, { title: (run: string) => string; covered: string }>> = {
  integrate: {
    title: () => 'Approve this change',
    covered: 'all of this change as it is now, and no later edit',
  },
  plan: {
    title: run => `Approve the plan of run ${run}`,
    covered: 'this plan and its commands, and no merge',
  },
  publish: {
    title: run => `Approve the payload of run ${run}`,
    covered: 'sending this text to this place, and no merge',
  },
};

/** `diffLink` is the front end's, since only it knows what a link can do. */
export function approvalPage(summary: ApprovalSummary, diffLink: (file: ChangedFile) => string): Page {
  const { files, dismissed, proposal, purpose, follows, test_advice } = summary;
  const hasCliffFiles = summary.cliff_files.length > 0;
  const needs = summary.reasons
    .filter(({ code }) => code !== 'dismissed_blocker')
    .map(({ code, message }) =>
      code === 'cliff' && hasCliffFiles ? cliffItem(summary) : inPlainWords(message),
    );
  const fixed = dismissed.filter(({ triage }) => triage === 'fixed');
  const setAside = dismissed.filter(({ triage }) => triage !== 'fixed');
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
  const { title, covered } = purposes[purpose];
  return page(title(shortId(summary.run_id)), [
    html`<p>
      <span class="tag">${summary.risk_level}</span> ${count(files.length, 'file')}
      (${describeScope(summary.scope)}). The approval covers ${covered}.
    </p>`,
    follows !== null && since(follows, pathItem),
    // However many there are, the approval answers for each, so none is folded away.
    setAside.length > 0 &&
      html`<div class="alert">
        <strong>You also approve the dismissal of ${count(setAside.length, 'blocker')}</strong>
        ${list(setAside.map(findingItem))}
      </div>`,
    section(`You also accept the fix of ${count(fixed.length, 'blocker')}`, fixed.map(findingItem), Infinity),
    unviewed.length > 0 &&
      html`<div class="alert">
        <strong>You have not ticked ${count(unviewed.length, 'Cliff file')} as viewed</strong>
        <div>
          In the whole change you have ticked ${summary.viewed_count ?? 0} of ${count(files.length, 'file')}.
        </div>
        <div>The approval will name these:</div>
        ${foldedAfter(itemsUnfolded, unviewed.map(pathItem), list)}
      </div>`,
    purpose === 'integrate' &&
      summary.reasons.length === 0 &&
      html`<p>This change can merge without an approval.</p>`,
    section('Why a person is needed', needs),
    // A payload is sent as a whole, so none of it is folded away.
    proposal !== null &&
      (purpose === 'publish'
        ? [html`<h2>What will be sent</h2>`, html`<pre>${proposal.lines.join('\n')}</pre>`]
        : section('Proposal', proposal.lines, Infinity)),
    section('Findings that stay open', summary.findings.map(findingItem)),
    section('Not proved', summary.not_proved.map(inPlainWords)),
    section('What was checked', summary.evidence.map(inPlainWords)),
    html`<p class="quiet">${whereKept(summary)}</p>`,
    fold(`All files (${files.length})`, list(files.map(fileItem))),
    test_advice.unproven_scope.length > 0 &&
      fold('Kinds of test that are advised, and have no command', list(test_advice.unproven_scope)),
    fold('Digests and pack versions', binding(summary)),
  ]);
}

function cliffItem({ cliff_files }: ApprovalSummary): Html {
  const causes = [...groupBy(cliff_files, ({ reason }) => reason)].map(([reason, group]) => {
    const paths = group.map(({ path }) => html`<div class="quiet"><code>${path}</code></div>`);
    return html`${verbatim(reason)}
    ${paths.length > pathsUnfolded ? fold(count(paths.length, 'file'), paths) : paths}`;
  });
  return html`<div>Cliff is the highest of three risk levels: a person must approve before the merge.</div>
    ${foldedAfter(itemsUnfolded, causes, list)}`;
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
  return purpose === 'integrate'
    ? 'The approval is recorded in this clone only. CI and teammates will not see it until signed approvals are set up.'
    : 'The approval is recorded in this clone only.';
}

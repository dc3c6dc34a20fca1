import type { RunReport } from '../../../app/gate/show-runs';
import { count, listed, minuteOf, shortHash } from '../../../core/base/wording';
import { describePlace } from '../../../core/findings/finding-report';
import {
  type Article,
  type Blocks,
  type Figure,
  type ListEntry,
  alert,
  bullets,
  code,
  heading,
  list,
  note,
  paragraph,
  quiet,
  strong,
  tableOf,
  tag,
  verbatim,
} from '../../../core/pages/blocks';
import { type Tone, stackedBar } from '../../../core/pages/charts';
import { shortId } from '../../../core/runs/history';
import { secretScanName } from '../../../core/secrets/secret';
import { describeScope } from '../../../core/selection/change';
import type { RecordedCheck, RecordedFinding, RunFigures } from '../core/run-record';
import { tokenTable } from '../core/stats-article';
import { duration, noData } from '../core/wording';

export type FullRunReport = RunReport & RunFigures;

const words = (name: string): string => name.charAt(0).toUpperCase() + name.slice(1).replaceAll('_', ' ');

const statusTones = {
  Blocking: 'danger',
  'For a person': 'caution',
  Advisory: 'neutral',
  Dismissed: 'calm',
} as const satisfies Record<string, Tone>;

function statusOf({ effect, triage }: RecordedFinding): keyof typeof statusTones {
  if (triage !== 'open' && triage !== 'accepted') return 'Dismissed';
  return effect === 'blocks' ? 'Blocking' : effect === 'needs_approval' ? 'For a person' : 'Advisory';
}

export function runArticle(repository: string, run: FullRunReport): Article {
  const sections =
    run.started_at === null ? [] : [overview, reasons, findings, unproven, checks, criteria, files, timeline];
  return {
    title: `Run ${shortId(run.run_id)}: ${repository}`,
    body: [
      run.damage.map(message => alert(`This run is damaged, so the report is incomplete. ${message}`)),
      sections.map(section => section(run)),
    ],
  };
}

function outcome({ decision, state, stale, draft, receipt }: RunReport): Figure {
  if (receipt)
    return { label: 'Outcome', value: 'Merged', caption: `approved by ${receipt.claims.approver}` };
  if (decision)
    return {
      label: 'Gate',
      value: words(decision),
      caption: draft ? 'a draft, which cannot be approved' : `the run is ${state}`,
    };
  return {
    label: 'Outcome',
    value: words(state),
    caption: stale ? 'stale: its change or criteria have moved on' : 'the gate has no word on it',
  };
}

function overview(run: FullRunReport): Blocks {
  const { started_at, branch, scope, requirement, writer_model, sources } = run;
  const passed = run.checks.filter(check => resultOf(check) === 'PASS').length;
  const blocking = run.findings.filter(finding => statusOf(finding) === 'Blocking').length;
  return [
    paragraph([
      code(run.run_id),
      `started ${minuteOf(started_at ?? '')} on ${branch ?? 'a detached HEAD'}${scope ? ` (${describeScope(scope)})` : ''}.`,
      requirement ? `Requirement: ${requirement.name}.` : undefined,
      writer_model !== null && `Written by ${writer_model}.`,
    ]),
    {
      kind: 'figures',
      figures: [
        outcome(run),
        { label: 'Risk', value: run.risk_level ?? noData, caption: count(run.files.length, 'file') },
        sources.length > 0
          ? { label: 'Findings', value: String(run.findings.length), caption: `${blocking} blocking` }
          : { label: 'Findings', value: noData, caption: 'nobody has reported' },
        {
          label: 'Checks passed',
          value: run.checks.length > 0 ? String(passed) : noData,
          caption: `of ${run.checks.length} that ran`,
        },
      ],
    },
  ];
}

function reasons(run: RunReport): Blocks {
  const entries = run.reasons.map(({ decision, message, next_step }): ListEntry => ({
    title: message,
    details: [quiet(next_step)],
    tone: decision === 'blocked' ? 'danger' : 'caution',
  }));
  return entries.length > 0 && [heading('Why the gate is shut'), list(entries)];
}

function findings(run: RunFigures): Blocks {
  const segments = Object.entries(statusTones).flatMap(([name, tone]) => {
    const amount = run.findings.filter(finding => statusOf(finding) === name).length;
    return amount > 0 ? [{ label: `${name}: ${amount}`, amount, tone }] : [];
  });
  return [
    heading(
      'Findings',
      run.sources.length > 0 ? `${run.findings.length} from ${listed(run.sources)}` : 'nobody has reported',
    ),
    segments.length > 0 && { kind: 'chart', chart: stackedBar(segments) },
    list(run.findings.map(findingEntry)),
  ];
}

function findingEntry(finding: RecordedFinding): ListEntry {
  const { priority, message, source, rule_id, id, triage, triaged_by, triage_reason } = finding;
  const label = statusOf(finding);
  const reasoning = {
    Breaks: finding.violated_invariant,
    Affects: finding.affected_path,
    Evidence: finding.evidence,
    Advice: finding.advice,
    [`Marked ${triage.replace('_', ' ')} by ${triaged_by ?? ''}`]: triage_reason ?? undefined,
  };
  return {
    title: [
      tag(`${priority} ${label.toLowerCase()}`),
      source === secretScanName ? message : verbatim(message),
    ],
    details: [
      [
        code(describePlace({ ...finding, column: null })),
        quiet(['', source, rule_id, id].filter(part => part !== null).join(' · ')),
      ],
      ...Object.entries(reasoning).flatMap(([label, text]) =>
        text === undefined ? [] : [[quiet(`${label}:`), verbatim(text)]],
      ),
    ],
    tone: statusTones[label],
  };
}

function unproven({ decision, unproven_scope, declared_unproven }: FullRunReport): Blocks {
  const isWhole = decision !== null || unproven_scope.length > 0;
  const lines = isWhole ? unproven_scope : declared_unproven;
  return [
    heading('Not proved', isWhole ? String(lines.length) : undefined),
    !isWhole &&
      note('The whole list needs the change at hand. Only what its reviewers declared is on record.'),
    bullets(isWhole ? lines : lines.map(verbatim)),
  ];
}

function resultOf(check: RecordedCheck): string {
  if (check.void) return 'void: files changed';
  return check.truth_status === 'HOLD' ? `HOLD (probe: ${check.status})` : check.status;
}

function checks(run: RunFigures): Blocks {
  return [
    heading('Evidence', run.checks.length > 0 ? undefined : 'no check ran'),
    tableOf(run.checks, [
      {
        heading: 'Check',
        cell: ({ case_id, title }) => [strong(case_id), title !== case_id && verbatim(title)],
      },
      { heading: 'Result', kind: 'short', cell: resultOf },
      { heading: 'Level', kind: 'short', cell: check => check.evidence_level },
      { heading: 'Id', kind: 'short', cell: check => code(check.evidence_id) },
      { heading: 'Time', kind: 'number', cell: check => duration(check.duration_ms / 1000) },
    ]),
    run.dropped_tests.length > 0 && alert(`Required tests dropped: ${listed(run.dropped_tests)}.`),
    run.tokens.length > 0 && [heading('Tokens'), tokenTable(run.tokens)],
  ];
}

function criteria({ config_identity, fired_rules }: FullRunReport): Blocks {
  return [
    heading('Criteria', shortHash(config_identity?.criteria_digest ?? '')),
    bullets(
      (config_identity?.knowledge_packs ?? []).map(({ pack_id, version, digest }) => [
        strong(pack_id),
        version,
        code(shortHash(digest)),
      ]),
    ),
    paragraph([
      quiet('Rules that fired:'),
      fired_rules.length > 0 ? verbatim(fired_rules.join(', ')) : 'none',
    ]),
  ];
}

function files(run: RunReport): Blocks {
  return [
    heading('Change', shortHash(run.change_digest ?? '')),
    bullets(
      run.files.map(({ path, status, old_path }) => [
        code(path),
        quiet(old_path === undefined ? status : `${status} from ${old_path}`),
      ]),
    ),
  ];
}

function timeline(run: RunReport): Blocks {
  return [
    heading('Timeline'),
    tableOf(run.timeline, [
      { heading: 'When', kind: 'short', cell: ({ time }) => quiet(minuteOf(time)) },
      { heading: 'What', cell: ({ summary }) => summary },
    ]),
  ];
}

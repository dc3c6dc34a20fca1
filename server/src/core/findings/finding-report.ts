import type { Digest } from '../base/digest';
import type { Priority, TriageState } from '../base/levels';
import type { BlockerCheck, Quote } from '../model/blocker-check';
import type { Annotation, FindingSource, Reasoning } from '../model/finding';
import { isDismissal } from './dismissals';
import type { Effect } from './effect';
import type { Location, Occurrence } from './occurrences';

/** A finding as the command line and the editor show it, at today's position. */
export interface FindingReport extends Reasoning {
  readonly id: string;
  readonly fingerprint: Digest;
  readonly source: string;
  readonly source_kind: FindingSource['kind'];
  readonly model: string | null;
  readonly rule_id: string | null;
  readonly priority: Priority;
  readonly message: string;
  readonly blocking: boolean;
  readonly effect: Effect['kind'];
  readonly effect_reason: string;
  readonly placement: Location['placement'];
  /** Why it has no position. */
  readonly placement_reason: string | null;
  readonly file: string | null;
  readonly line: number | null;
  readonly column: number | null;
  readonly end_line: number | null;
  readonly end_column: number | null;
  /** Only when it is outdated: about where its text stood, in today's lines. */
  readonly last_known_line?: number;
  readonly last_known_end_line?: number;
  readonly triage: TriageState;
  readonly triage_reason: string | null;
  readonly triaged_by: string | null;
  readonly triaged_at: string | null;
  /** Triaged as fixed, false or waived. */
  readonly dismissed: boolean;
  readonly run_id: string | null;
  readonly carried: boolean;
  readonly perspective_ids: readonly string[];
  readonly cites_unfired_rule: boolean;
  readonly names_other_commit: boolean;
  readonly suppression: string | null;
  readonly help_url: string | null;
  readonly has_suggestion: boolean;
  /** The answer to the second question about a blocker, while the code that it rests on stands. */
  readonly check?: Pick<BlockerCheck, 'verdict' | 'reason' | 'by' | 'quotes'>;
  /** The precedents that it cites. Only the editor is sent these. */
  readonly precedents?: readonly {
    readonly id: string;
    readonly title: string;
    readonly location: {
      readonly uri: string;
      readonly range: Readonly<Record<'start' | 'end', { line: number; character: number }>>;
    };
  }[];
}

export function reportFinding(tracked: Occurrence): FindingReport {
  const { finding, region, triage, placement, check, lastKnown } = tracked;
  const {
    id,
    fingerprint,
    priority,
    message,
    violated_invariant,
    affected_path,
    evidence,
    checker_candidate,
    advice,
  } = finding;
  const outdated = `The flagged text${finding.anchor ? `, once at line ${finding.anchor.line},` : ''} has changed.`;
  return {
    id,
    fingerprint,
    source: finding.source.name,
    source_kind: finding.source.kind,
    model: finding.source.model ?? null,
    rule_id: finding.rule_id ?? null,
    priority,
    message,
    blocking: tracked.effect.kind === 'blocks',
    effect: tracked.effect.kind,
    effect_reason: tracked.effect.reason,
    placement,
    placement_reason: placement === 'outdated' ? outdated : (finding.unplaced ?? null),
    file: tracked.file ?? null,
    line: region?.line ?? null,
    column: region?.column ?? null,
    end_line: region?.end_line ?? null,
    end_column: region?.end_column ?? null,
    ...(lastKnown && { last_known_line: lastKnown.line, last_known_end_line: lastKnown.end_line }),
    triage: triage?.state ?? 'open',
    triage_reason: triage?.reason ?? null,
    triaged_by: triage?.by ?? null,
    triaged_at: triage?.time ?? null,
    dismissed: isDismissal(triage),
    run_id: tracked.run?.id ?? null,
    carried: tracked.isCarried,
    perspective_ids: finding.perspective_ids,
    cites_unfired_rule: finding.cites_unfired_rule,
    names_other_commit: tracked.report?.names_other_commit ?? false,
    suppression: finding.suppression ?? null,
    help_url: finding.help_url ?? null,
    has_suggestion: finding.suggestion !== undefined,
    check:
      check && !check.isLapsed
        ? { verdict: check.verdict, reason: check.reason, by: check.by, quotes: check.quotes }
        : undefined,
    violated_invariant,
    affected_path,
    evidence,
    checker_candidate,
    advice,
  };
}

/** Why a blocker is only advice, if a check has made it so. */
export function refutationOf({ check, effect, effect_reason }: FindingReport): string | undefined {
  return check && effect === 'advisory' ? `${effect_reason} ${check.reason}`.trim() : undefined;
}

/** "src/a.ts:3, before the change". */
export function describeQuote({ file, line, side }: Quote): string {
  return `${file}:${line}${side === 'old' ? ', before the change' : ''}`;
}

/** Only what blocks is an error, so that red always means the same thing. */
export function annotationOf(finding: FindingReport): Annotation {
  const { line, column, end_line, end_column } = finding;
  const isPlaced = line !== null && column !== null && end_line !== null && end_column !== null;
  const isMinor = finding.priority === 'P3' || finding.effect === 'pre_existing';
  return {
    source: finding.source,
    ruleId: finding.rule_id ?? undefined,
    level: finding.blocking ? 'error' : isMinor ? 'info' : 'warning',
    message: [finding.message, refutationOf(finding) ?? []].flat().join('\n'),
    file: finding.file ?? undefined,
    region: isPlaced ? { line, column, end_line, end_column } : undefined,
    fingerprint: finding.fingerprint,
    helpUrl: finding.help_url ?? undefined,
    suppression: (finding.dismissed ? finding.triage_reason : finding.suppression) ?? undefined,
  };
}

/** "src/a.ts:3:7", or as much of that as is known. */
export function describePlace({
  file,
  line,
  column,
}: Pick<FindingReport, 'file' | 'line' | 'column'>): string {
  return file === null ? 'no file' : [file, line, column].filter(part => part !== null).join(':');
}

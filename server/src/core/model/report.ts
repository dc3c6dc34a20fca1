import type { ColumnUnit, Measure } from '../base/columns';
import type { Priority } from '../base/levels';
import type { EvidenceLevel } from './criteria';
import type { Finding, FindingSource, Reasoning } from './finding';

export type ReportFormat =
  | 'embedded'
  | 'reviewer'
  | 'sarif'
  | 'rdjson'
  | 'rdjsonl'
  | 'checkstyle'
  | 'gitlab'
  | 'eslint'
  | 'shellcheck'
  | 'empty-list'
  | 'text'
  | 'river-output'
  | 'river-artifact'
  | 'river-run'
  | 'verdict'
  | 'junit';

export interface ReportedPath {
  /** As the report wrote it. */
  readonly text: string;
  /** Whether the format calls for percent-encoding. Producers do not always comply. */
  readonly isUri: boolean;
  /** The folder that the report says the path is relative to. */
  readonly base?: string;
  /** The folder that the config says it is relative to. */
  readonly savedBase?: string;
}

/** 1-based, with an exclusive end column. A missing column is the edge of its line. */
export interface LineRange extends Measure {
  readonly line: number;
  readonly column?: number;
  readonly endLine?: number;
  readonly endColumn?: number;
  /** The tool gives only a start, so the range is the word there. */
  readonly isPoint?: true;
  /** The text that it marks from that start, in its excerpt of the source. */
  readonly underlined?: string | undefined;
}

/** Counted from 0 at the start of the file. */
export interface OffsetRange {
  readonly unit: ColumnUnit;
  readonly offset: number;
  readonly length: number;
}

export type ReportedRange = LineRange | OffsetRange;

export interface ReportedFix {
  readonly description?: string;
  /** The text of the file that the tool saw, if the report holds it. */
  readonly writtenFor?: string;
  readonly edits: readonly { readonly range: ReportedRange; readonly text: string }[];
}

/** A finding in its report's own terms: not yet masked, nor checked against the repository. */
export interface ReportedFinding {
  readonly source: FindingSource;
  readonly ruleId?: string;
  /** A tool's error is P1, its warning P2 and its note P3. */
  readonly priority: Priority;
  readonly message: string;
  readonly path?: ReportedPath;
  readonly range?: ReportedRange;
  /** The flagged text, as the source saw it. */
  readonly snippet?: string;
  readonly reasoning?: Reasoning;
  readonly failedVerdict?: true;
  readonly suppression?: string;
  readonly helpUrl?: string;
  readonly fix?: ReportedFix;
}

/** A reviewer's word that an earlier finding is fixed. A deleted file has no lines. */
export interface ClaimedFix {
  readonly id: string;
  readonly file: string;
  readonly lines?: { readonly line: number; readonly endLine: number };
}

/** What a reader makes of a report. */
export interface ReportContent {
  /** Everyone who reviewed, with or without findings. Never empty. */
  readonly sources: readonly FindingSource[];
  readonly findings: readonly ReportedFinding[];
  /** The commit that the report says it is about, perhaps abbreviated. */
  readonly commit?: string;
  /** The parts of a brief that it says it answers. */
  readonly briefIds?: readonly string[];
  readonly fixes?: readonly ClaimedFix[];
  /** The only files that it says were reviewed. */
  readonly reviewedFiles?: readonly string[];
  readonly unprovenScope?: readonly string[];
  readonly overclaims?: readonly string[];
  readonly claimedEvidenceLevel?: EvidenceLevel;
  /** What a reviewer wrote beside a passing verdict. */
  readonly remarks?: string;
  /** A tool failed halfway. Its findings stand, and its silence shows nothing. */
  readonly failure?: ToolFailure;
}

export interface ToolFailure {
  readonly tool: string;
  /** A sentence, which may quote the report. */
  readonly cause: string;
}

export interface Report extends ReportContent {
  readonly format: ReportFormat;
}

export interface ReportOptions {
  /** Who wrote the report, for the formats that need not say. */
  readonly source?: Pick<FindingSource, 'name' | 'model'>;
  /** What a reviewer was asked, so that a part of it is not taken for the answer. */
  readonly prompt?: string;
  /** The name of its file, which stands in for `source` in a format that many tools share. */
  readonly fileName?: string;
  /** It is a command's plain output, whatever it looks like. */
  readonly isText?: boolean;
  /** The text of `.river/memory/index.json`, and the time by which its suppressions expire. */
  readonly riverMemory?: { readonly text: string; readonly now: Date };
}

/** A report as a run event holds it. All of its text is masked. */
export interface RecordedReport {
  readonly format: ReportFormat;
  readonly sources: readonly FindingSource[];
  readonly findings: readonly Finding[];
  readonly commit?: string;
  readonly unproven_scope: readonly string[];
  readonly overclaim_findings: readonly string[];
  readonly claimed_evidence_level?: EvidenceLevel;
  readonly remarks?: string;
}

import type { ReportedPath } from './report';

export type TestReportKind = 'junit' | 'coverage';

/** The files or folders in the repository where a command leaves its reports. */
export type NamedReports = Readonly<Partial<Record<TestReportKind, string>>>;

export interface StackFrame {
  readonly path: string;
  readonly line: number;
}

/** A test as its runner reports it: not yet masked, nor checked against the repository. */
export interface ReportedTest {
  readonly name: string;
  /** Its class, module, package or file, as the runner spells it. */
  readonly group: string;
  readonly status: 'passed' | 'failed' | 'skipped';
  readonly failure?: {
    readonly message: string;
    readonly details: string;
    /** Paths that may be the test's own file. */
    readonly files: readonly string[];
    /** The outermost first. */
    readonly frames: readonly StackFrame[];
  };
}

/** One file of a line coverage report. */
export interface MeasuredFile {
  readonly path: ReportedPath;
  /** The folders that the report says its paths may be relative to. */
  readonly sources: readonly string[];
  /** By line number. A line that holds no code has no entry. */
  readonly ran: readonly (boolean | undefined)[];
}

// Runs store what follows as JSON, so a key may be added but never renamed.

export type TestCounts = Readonly<Record<ReportedTest['status'], number>>;

export type LineRun = readonly [first: number, last: number];

/** The changed lines of one file that hold code. */
export interface FileLineCoverage {
  readonly path: string;
  readonly ran: readonly LineRun[];
  readonly missed: readonly LineRun[];
}

/** What all the fresh evidence says of a change's lines. */
export interface LineCoverage {
  readonly ran: number;
  readonly missed: number;
  readonly files: readonly FileLineCoverage[];
  /** Changed source that is in no report, with the number of its changed lines that are not blank. */
  readonly unmeasured: readonly { readonly path: string; readonly lines: number }[];
}

/** The part of the unproven scope that is about patterns with no command. */
export interface TestAdvice {
  readonly patterns: readonly string[];
  readonly unproven_scope: readonly string[];
}

import type { ToolEntry } from '../../generated/config';
import { byCodeUnit, remember } from '../base/collections';
import type { Digest } from '../base/digest';
import type { Priority } from '../base/levels';
import { isSyntaxError } from '../formats/known-tools';
import type { Finding, FindingSource, SuggestedFix } from '../model/finding';
import type { RecordedReport, Report, ReportedFinding, ReportedFix } from '../model/report';
import { longReport } from '../runs/pieces';
import { adviceIn } from './advice';
import { type Hunk, isChanged } from './changed-lines';
import { noRule } from './citations';
import { type Draft, withFingerprints } from './fingerprint';
import type { ResolvedPaths } from './paths';
import { ReviewedFile } from './reviewed-file';

export interface ToolSettings {
  /** The priority of the tool's errors. The default is P1. */
  readonly priority?: Priority;
  readonly perspectiveIds?: readonly string[];
  /** For a tool that gives no level, whose findings would otherwise all be advice. */
  readonly warningsAreErrors?: boolean;
}

/** From an entry of the config's `tools` or `gates`. */
export function toolSettings({ priority, perspectives, warnings_are_errors }: ToolEntry): ToolSettings {
  return { priority, perspectiveIds: perspectives, warningsAreErrors: warnings_are_errors };
}

export interface RecordContext {
  readonly paths: ResolvedPaths;
  /** The reviewed text of each of `paths.files`. Leave out a file that is not text. */
  readonly texts: ReadonlyMap<string, string>;
  /** Every file of `paths.files` that the change touches, with its changed lines. */
  readonly changes: ReadonlyMap<string, readonly Hunk[]>;
  readonly firedRuleIds: ReadonlySet<string>;
  /** By tool name, in any case. */
  readonly tools: ReadonlyMap<string, ToolSettings>;
  readonly mask: (text: string) => string;
}

export interface Recording {
  readonly report: RecordedReport;
  /** The outlines that the anchors refer to, by the digest of their text. */
  readonly outlines: ReadonlyMap<Digest, string>;
}

type Located = Pick<Finding, 'file' | 'anchor' | 'unplaced' | 'suggestion'>;

/** Checks a report against the files that were reviewed, and makes it fit to store. */
export function recordReport(report: Report, context: RecordContext): Recording {
  const recorder = new Recorder(context);
  const findings = withFingerprints(report.findings.map(finding => recorder.draft(finding)));
  // A tool may give its files in any order, and a piece is shared only if it reads the same.
  if (findings.length >= longReport)
    findings.sort((left, right) => byCodeUnit(left.file ?? '', right.file ?? ''));
  return {
    report: {
      format: report.format,
      sources: report.sources.map(source => recorder.source(source)),
      findings,
      commit: recorder.maskIfAny(report.commit),
      unproven_scope: (report.unprovenScope ?? []).map(text => context.mask(text)),
      overclaim_findings: (report.overclaims ?? []).map(text => context.mask(text)),
      claimed_evidence_level: report.claimedEvidenceLevel,
      remarks: recorder.maskIfAny(report.remarks),
    },
    outlines: new Map([...recorder.files.values()].map(file => [file.digest, file.outline])),
  };
}

class Recorder {
  readonly files = new Map<string, ReviewedFile>();
  readonly #context: RecordContext;
  readonly #tools: ReadonlyMap<string, ToolSettings>;
  /** Large reports repeat their names and messages, and masking is slow. */
  readonly #masked = new Map<string, string>();
  readonly #sources = new Map<FindingSource, FindingSource>();

  constructor(context: RecordContext) {
    this.#context = context;
    this.#tools = new Map([...context.tools].map(([name, settings]) => [name.toLowerCase(), settings]));
  }

  /** Blank text counts as absent. */
  maskIfAny(text: string | undefined): string | undefined {
    return text?.trim() ? this.#mask(text) : undefined;
  }

  source({ name, kind, model }: FindingSource): FindingSource {
    return { kind, model: this.maskIfAny(model), name: this.#mask(name) };
  }

  draft(reported: ReportedFinding): Draft {
    const { source, reasoning = {}, helpUrl = '' } = reported;
    const advice = reported.fix && adviceIn(reported.fix, reported.path?.text ?? '');
    const located = this.#locate(advice === undefined ? reported : { ...reported, fix: undefined });
    // A parser may stop far from the edit that broke the file, and then checks none of it.
    const concerned = isSyntaxError(reported.ruleId) ? { file: located.file } : located;
    const tool = source.kind === 'tool' ? (this.#tools.get(source.name.toLowerCase()) ?? {}) : undefined;
    const ruleId = this.maskIfAny(reported.ruleId);
    const cited = tool || ruleId === undefined ? [] : [ruleId];
    const isError = reported.priority === 'P1' || (reported.priority === 'P2' && tool?.warningsAreErrors);
    // The keys of a finding, and of its parts, are in the order that `canonicalJson` is quick for.
    const finding: Finding = {
      advice: this.maskIfAny(reasoning.advice ?? advice),
      affected_path: this.maskIfAny(reasoning.affected_path),
      anchor: located.anchor,
      checker_candidate: this.maskIfAny(reasoning.checker_candidate),
      cites_unfired_rule: cited.some(
        id => id.toLowerCase() !== noRule && !this.#context.firedRuleIds.has(id),
      ),
      evidence: this.maskIfAny(reasoning.evidence),
      failed_verdict: reported.failedVerdict,
      file: located.file,
      fingerprint: 'sha256:',
      help_url: /^https?:\/\/\S+$/i.test(helpUrl) ? this.#mask(helpUrl) : undefined,
      id: '',
      message: this.#mask(reported.message),
      perspective_ids: tool?.perspectiveIds ?? cited,
      pre_existing: tool !== undefined && this.#isUntouched(concerned),
      priority: tool && isError ? (tool.priority ?? 'P1') : reported.priority,
      rule_id: ruleId,
      source: remember(this.#sources, source, () => this.source(source)),
      suggestion: located.suggestion,
      suppression: this.maskIfAny(reported.suppression),
      unplaced: located.unplaced,
      violated_invariant: this.maskIfAny(reasoning.violated_invariant),
    };
    const flagged = located.anchor && this.files.get(located.file ?? '')?.identify(located.anchor);
    return { finding, flaggedText: flagged ?? JSON.stringify([finding.message, finding.unplaced]) };
  }

  #locate({ path, range, snippet, fix }: ReportedFinding): Located {
    if (!path) return { unplaced: 'The report names no file.' };
    const at = range && ('line' in range ? `line ${range.line}` : `offset ${range.offset}`);
    const unplaced = (name: string, reason: string): string =>
      this.#mask(`${name}${at ? `, ${at},` : ''} ${reason}.`);
    const resolution = this.#context.paths.resolve(path);
    if (resolution.kind === 'unresolved') return { unplaced: unplaced(path.text, resolution.reason) };

    const { file } = resolution;
    if (!range) return { file };
    const text = this.#context.texts.get(file);
    if (text === undefined) return { file, unplaced: unplaced(file, 'cannot be read as text') };
    const reviewed = remember(this.files, file, () => new ReviewedFile(text));
    const anchor = reviewed.anchor(range, snippet);
    if (typeof anchor === 'string') return { file, unplaced: unplaced(file, anchor) };
    return { file, anchor, suggestion: fix && this.#suggestion(reviewed, fix) };
  }

  /** A replacement that holds a secret cannot be stored, and its masked form would corrupt the file. */
  #suggestion(reviewed: ReviewedFile, fix: ReportedFix): SuggestedFix | undefined {
    const edits = reviewed.edits(fix);
    if (!edits?.every(({ text }) => this.#mask(text) === text)) return undefined;
    return { description: this.maskIfAny(fix.description), edits };
  }

  #isUntouched({ file, anchor }: Located): boolean {
    if (file === undefined) return false;
    const hunks = this.#context.changes.get(file);
    return !hunks || (anchor !== undefined && !isChanged(hunks, anchor.line, anchor.end_line));
  }

  #mask(text: string): string {
    return remember(this.#masked, text, () => this.#context.mask(text));
  }
}

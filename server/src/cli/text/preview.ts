import { count } from '../../core/base/wording';
import { loadingHeading } from '../../core/insight/loading';
import { describeScope } from '../../core/selection/change';
import type { CodeReport, PreviewReport, RuleReport, TestReport } from '../../core/selection/preview-report';
import { problemLines } from './problems';
import { relatedTestLines } from './related-tests';
import { type Style, plain, riskColour } from './style';
import { abridged, section, table } from './table';

const mostListed = 12;

/** Without `verbose`, only what sets this change apart from any other. */
export function previewText(report: PreviewReport, style: Style, verbose = false): string[] {
  const { change, problems, unloaded } = report;
  const limited = (lines: readonly string[]): string[] =>
    abridged(lines, verbose ? Infinity : mostListed, '--verbose lists all');
  const errors = problems.filter(({ severity }) => severity === 'error');
  const isChanged = (path: string): boolean => change.files.some(file => file.path === path);
  const lesser = problems.filter(
    ({ severity, file }) => severity !== 'error' && (verbose || isChanged(file)),
  );
  const head = change.head_commit === undefined ? '' : ` in ${change.head_commit.slice(0, 7)}`;
  const scope = change.scope ? plain(describeScope(change.scope)) + head : 'hypothetical change';

  return [
    ...(change.files.length === 0
      ? [
          change.scope
            ? `No ${scope}. Edit a file, or try --base <branch> or --files <path>.`
            : 'The list of paths is empty.',
        ]
      : [
          `${style.bold(riskColour(style, report.risk_level)(report.risk_level))}  ${count(change.files.length, 'file')}, ${scope}  ${style.dim(note(report, verbose))}`.trimEnd(),
          ...fileLines(report, style, verbose),
          ...ruleLines(report, style, verbose),
          ...testLines(report, style, verbose),
          ...relatedTestLines(report, style, verbose),
        ]),
    ...section(
      style.bold('Not seen by git'),
      limited(table(change.hidden.map(({ path, reason }) => [plain(path), reason]))),
    ),
    ...section(
      `${style.bold('Rule changes')} ${style.dim("(shown above, but a review uses the base's rules)")}`,
      limited(report.criteria_changes.map(({ message }) => `  ${plain(message)}`)),
    ),
    ...section(
      style.red(style.bold(loadingHeading(unloaded))),
      errors.length > 0 ? problemLines(errors, style, '  ') : unloaded.map(path => `  ${plain(path)}`),
    ),
    ...(verbose ? ['', style.dim(packsLine(report))] : []),
    ...(lesser.length > 0
      ? [style.yellow(`The rule files have ${count(lesser.length, 'warning')}. Run "sluice check".`)]
      : []),
  ];
}

function packsLine({ packs }: PreviewReport): string {
  const names = packs.map(({ pack_id, version, kind, extends_builtin }) =>
    plain(`${pack_id} ${version}${kind === 'tests' && extends_builtin ? ' (extends built-in)' : ''}`),
  );
  return `Packs: ${names.join(', ') || 'none'}`;
}

function note({ change }: PreviewReport, verbose: boolean): string {
  const caveat = change.provisional ? ' (provisional: a clean filter was not run)' : '';
  if (!verbose) return caveat.trim() || '(--verbose shows more)';
  return change.digest === null ? '' : change.digest.slice(0, 'sha256:'.length + 12) + caveat;
}

function functionNames({ functions, function_count, note }: CodeReport, verbose: boolean): string {
  // The name of a test can be a sentence.
  const brief = functions.slice(0, 3).filter(({ name }, index) => index === 0 || name.length <= 30);
  const shown = verbose ? functions : brief;
  const names = shown.map(({ name, status }) => ({ added: '+', removed: '-', modified: '' })[status] + name);
  const more = function_count > shown.length ? ` and ${function_count - shown.length} more` : '';
  return plain(note ?? names.join(', ') + more);
}

function fileLines({ change, risks, code }: PreviewReport, style: Style, verbose: boolean): string[] {
  const details = new Map(code.map(each => [each.file, functionNames(each, verbose)]));
  const letters = { added: 'A', modified: 'M', deleted: 'D', renamed: 'R' };
  // A renamed file is listed once, under the riskier of its two names.
  const unlisted = new Map(
    change.files.flatMap(file => [[file.path, file] as const, [file.old_path ?? file.path, file] as const]),
  );
  const files = risks.flatMap(({ file: path, level, reason, source, rule }) => {
    const file = unlisted.get(path);
    if (!file) return [];
    unlisted.delete(file.path);
    unlisted.delete(file.old_path ?? file.path);
    const name = file.old_path === undefined ? file.path : `${file.old_path} -> ${file.path}`;
    const isUsual = level === 'Hill' ? !source : level === 'Plain' && !verbose;
    const why = isUsual ? '' : plain(level === 'Cliff' && rule ? `${reason} (${rule})` : reason);
    const cells = [
      letters[file.status],
      plain(name),
      riskColour(style, level)(level),
      details.get(file.path) ?? '',
    ];
    return { cells, why };
  });
  const shown = verbose ? files : files.slice(0, mostListed);
  // Neighbours with one reason have it once, under the last of them.
  const lines = table(shown.map(({ cells }) => cells)).flatMap((line, index) => {
    const why = shown[index]?.why;
    return why && why !== shown[index + 1]?.why ? [line, `     ${style.dim(why)}`] : line;
  });
  const rest = files.length - shown.length;
  return rest > 0 ? [...lines, `  and ${rest} more (--verbose lists all)`] : lines;
}

function ruleLines({ rules, change }: PreviewReport, style: Style, verbose: boolean): string[] {
  const fired = rules.filter(rule => rule.fires && (verbose || !rule.quiet));
  const label = ({ id, kind, name }: RuleReport): string =>
    `${style.cyan(plain(id))} ${kind === 'perspective' ? plain(name) : style.dim(kind)}`;
  const firedRows = fired.flatMap(rule => {
    const shown = rule.matches.slice(0, verbose ? undefined : 1);
    const more = rule.match_count > shown.length ? ` +${rule.match_count - shown.length}` : '';
    return shown.map(({ file, expansion, line, cause, reason }, index) => {
      const place =
        plain(file) + (line === null ? '' : `:${line}`) + (index === shown.length - 1 ? more : '');
      const why =
        reason === null || cause === 'edited'
          ? style.dim(plain(verbose || expansion !== file ? expansion : ''))
          : plain(cause === 'unread' ? `by path alone. ${reason}` : reason);
      return [index === 0 ? label(rule) : '', `${place}  ${why}`];
    });
  });
  const isGuess = change.scope === null && fired.some(({ reasons }) => reasons.length > 1);
  const lines = [
    ...table(firedRows),
    ...(isGuess
      ? [style.dim('  These paths have no lines to read, so every rule that could fire on them does.')]
      : []),
  ];
  if (!verbose) return section(style.bold('Rules that fire'), lines);
  const silent = rules.filter(rule => !rule.fires);
  return [
    '',
    `${style.bold('Rules')}  ${fired.length} of ${rules.length} fire`,
    ...lines,
    ...section(
      style.bold('Not firing'),
      table(silent.map(rule => [label(rule), style.dim(plain(rule.reasons.join(' ')))])),
    ),
  ];
}

function testLines({ tests }: PreviewReport, style: Style, verbose: boolean): string[] {
  const isShown = ({ has_command }: TestReport): boolean => verbose || has_command;
  const [selected, dropped] = [tests.selected.filter(isShown), tests.dropped_min_required.filter(isShown)];
  const row = (test: TestReport, why: string): string[] => [
    style.cyan(plain(test.id)),
    plain(test.name),
    ...(verbose ? [test.evidence_level] : []),
    why,
  ];
  const basis = ({ basis, change_class }: TestReport): string =>
    change_class === null ? basis : `${basis} by ${plain(change_class)}`;
  const lines = [
    ...table([
      ...selected.map(test => row(test, style.dim(basis(test)))),
      ...dropped.map(test => row(test, style.yellow(`dropped, ${basis(test)}`))),
    ]),
    ...tests.shortfalls.map(({ pack_id, min, missing }) =>
      style.yellow(`  ${plain(pack_id)} is ${missing} short of its minimum of ${min}.`),
    ),
  ];
  if (!verbose) return section(style.bold('Tests'), lines);
  const lost = dropped.length > 0 ? style.yellow(`, ${dropped.length} required but dropped`) : '';
  return ['', `${style.bold('Tests')}  ${selected.length} selected${lost}`, ...lines];
}

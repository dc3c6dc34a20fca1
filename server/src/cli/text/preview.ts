import { count } from '../../core/base/wording';
import { loadingHeading } from '../../core/insight/loading';
import { describeScope } from '../../core/selection/change';
import type { CodeReport, PreviewReport, RuleReport, TestReport } from '../../core/selection/preview-report';
import { problemLines } from './problems';
import { relatedTestLines } from './related-tests';
import { type Style, plain, riskColour } from './style';
import { abridged, section, table } from './table';

export function previewText(report: PreviewReport, style: Style, verbose = false): string[] {
  const { change, problems, unloaded } = report;
  const limited = (lines: readonly string[]): string[] =>
    abridged(lines, verbose ? Infinity : 12, '--verbose lists all');
  const errors = problems.filter(({ severity }) => severity === 'error');
  const lesser = problems.length - errors.length;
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
          `${style.bold(riskColour(style, report.risk_level)(report.risk_level))}  ${count(change.files.length, 'file')}, ${scope}  ${style.dim(digestNote(report))}`.trimEnd(),
          ...limited(fileLines(report, style, verbose)),
          ...ruleLines(report, style, verbose),
          ...testLines(report, style),
          ...relatedTestLines(report, style, verbose),
        ]),
    ...section(
      style.bold('Not seen by git'),
      limited(table(change.hidden.map(({ path, reason }) => [plain(path), reason]))),
    ),
    ...section(
      `${style.bold('Criteria changes')} ${style.dim("(shown above, but a review uses the base's criteria)")}`,
      limited(report.criteria_changes.map(({ message }) => `  ${plain(message)}`)),
    ),
    ...section(
      style.red(style.bold(loadingHeading(unloaded))),
      errors.length > 0 ? problemLines(errors, style, '  ') : unloaded.map(path => `  ${plain(path)}`),
    ),
    '',
    style.dim(
      `Packs: ${report.packs.map(pack => plain(`${pack.pack_id} ${pack.version}${pack.kind === 'tests' && pack.extends_builtin ? ' (extends built-in)' : ''}`)).join(', ') || 'none'}`,
    ),
    ...(lesser > 0
      ? [style.yellow(`The criteria have ${count(lesser, 'warning')}. Run "sluice check".`)]
      : []),
  ];
}

function digestNote({ change }: PreviewReport): string {
  const note = change.provisional ? ' (provisional: a clean filter was not run)' : '';
  return change.digest === null ? '' : change.digest.slice(0, 'sha256:'.length + 12) + note;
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
  const rows = risks.flatMap(({ file: path, level, reason, source, rule }) => {
    const file = unlisted.get(path);
    if (!file) return [];
    unlisted.delete(file.path);
    unlisted.delete(file.old_path ?? file.path);
    const name = file.old_path === undefined ? file.path : `${file.old_path} -> ${file.path}`;
    const why =
      level === 'Hill' && !source
        ? ''
        : style.dim(plain(level === 'Cliff' && rule ? `${reason} (${rule})` : reason));
    return [
      [
        letters[file.status],
        plain(name),
        riskColour(style, level)(level),
        [details.get(file.path), why].filter(Boolean).join('  '),
      ],
    ];
  });
  return table(rows);
}

function ruleLines({ rules, change }: PreviewReport, style: Style, verbose: boolean): string[] {
  const fired = rules.filter(rule => rule.fires);
  const silent = rules.filter(rule => !rule.fires);
  const label = (rule: RuleReport): string =>
    rule.kind === 'perspective' ? plain(rule.name) : style.dim(rule.kind);
  const quiet = verbose ? [] : fired.filter(rule => rule.quiet);
  const firedRows = fired
    .filter(rule => !quiet.includes(rule))
    .flatMap(rule => {
      const shown = rule.matches.slice(0, verbose ? undefined : 1);
      const more = rule.match_count > shown.length ? ` +${rule.match_count - shown.length}` : '';
      return shown.map(({ file, expansion, line, cause, reason }, index) => [
        index === 0 ? style.cyan(plain(rule.id)) : '',
        index === 0 ? label(rule) : '',
        plain(file) + (line === null ? '' : `:${line}`) + (index === shown.length - 1 ? more : ''),
        reason === null || cause === 'edited'
          ? style.dim(plain(expansion))
          : plain(cause === 'unread' ? `by path alone. ${reason}` : reason),
      ]);
    });
  const names =
    silent
      .slice(0, 12)
      .map(({ id }) => plain(id))
      .join(', ') + (silent.length > 12 ? ', ...' : '');
  return [
    '',
    `${style.bold('Rules')}  ${fired.length} of ${rules.length} fire`,
    ...table(firedRows),
    ...quietLines(quiet).map(line => style.dim(`  ${plain(line)}`)),
    ...(fired.some(({ reasons }) => reasons.length > 1) && change.scope === null
      ? [style.dim('  These paths have no lines to read, so every rule that could fire on them does.')]
      : []),
    ...(verbose
      ? section(
          style.bold('Not firing'),
          table(silent.map(rule => [plain(rule.id), label(rule), style.dim(plain(rule.reasons.join(' ')))])),
        )
      : silent.length > 0
        ? [style.dim(`  Not firing: ${names} (--verbose says why)`)]
        : []),
  ];
}

function quietLines(quiet: readonly RuleReport[]): string[] {
  const perspectives = quiet.flatMap(({ kind, id, name }) => (kind === 'perspective' ? `${id} ${name}` : []));
  // The files at the root say most about a project, and a folder can hold dozens.
  const files = [...new Set(quiet.flatMap(({ kind, file }) => (kind === 'perspective' ? [] : file)))].sort(
    (left, right) => left.split('/').length - right.split('/').length,
  );
  const more = files.length > 6 ? ` and ${files.length - 6} more` : '';
  return [
    ...(perspectives.length > 0 ? [`On any change: ${perspectives.join(', ')}`] : []),
    ...(files.length > 0 ? [`Always on: ${files.slice(0, 6).join(', ')}${more}`] : []),
  ];
}

function testLines({ tests }: PreviewReport, style: Style): string[] {
  const row = (test: TestReport, why: string): string[] => [
    style.cyan(plain(test.id)),
    plain(test.name),
    test.evidence_level,
    why,
  ];
  const basis = ({ basis, change_class }: TestReport): string =>
    change_class === null ? basis : `${basis} by ${plain(change_class)}`;
  const dropped = tests.dropped_min_required;
  return [
    '',
    `${style.bold('Tests')}  ${tests.selected.length} selected${dropped.length > 0 ? style.yellow(`, ${dropped.length} required but dropped`) : ''}`,
    ...table([
      ...tests.selected.map(test => row(test, style.dim(basis(test)))),
      ...dropped.map(test => row(test, style.yellow(`dropped, ${basis(test)}`))),
    ]),
    ...tests.shortfalls.map(({ pack_id, min, missing }) =>
      style.yellow(`  ${plain(pack_id)} is ${missing} short of its minimum of ${min}.`),
    ),
  ];
}

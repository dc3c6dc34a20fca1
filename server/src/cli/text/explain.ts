import type { Explanation } from '../../app/criteria/explain';
import { count } from '../../core/base/wording';
import type { FileRegion } from '../../core/criteria/locator';
import { ruleCaption } from '../../core/insight/backtest-wording';
import type { DefinitionReport, GlobReport } from '../../core/insight/explain-definition';
import type { PathExplanation, RuleOnPath } from '../../core/insight/explain-path';
import type { Scope } from '../../core/model/change';
import { describeScope } from '../../core/selection/change';
import type { TestReport } from '../../core/selection/preview-report';
import { loadingLines } from './loading';
import { problemLines } from './problems';
import { type Style, plain, riskColour } from './style';
import { abridged, section, table } from './table';

const outcomes = {
  rule: ['Fires on', 'Does not fire on'],
  change_class: ['Active for', 'Not active for'],
  test_pattern: ['Selected for', 'Not selected for'],
} as const;

const placeOf = ({ file, line, column }: FileRegion): string => `${plain(file)}:${line}:${column}`;

export function explanationText(explanation: Explanation, style: Style): string[] {
  if (explanation.subject === 'path') return pathLines(explanation, style);
  const { definitions, scope } = explanation;
  const blocks = definitions.map(definition => definitionLines(definition, scope, style));
  if (blocks.length === 1) return blocks.flat();
  return [
    `${blocks.length} definitions have this id.`,
    ...blocks.flatMap(lines => ['', style.dim('-'.repeat(40)), ...lines]),
  ];
}

function definitionLines(definition: DefinitionReport, scope: Scope, style: Style): string[] {
  const { id, type, standing, change, problems } = definition;
  const name = 'name' in definition && definition.name !== id ? `  ${plain(definition.name)}` : '';
  const kind = type === 'rule' ? definition.kind : type.replace('_', ' ');
  const [yes, no] = outcomes[type];
  const outcome =
    standing === 'in_force'
      ? `${change.applies === null ? 'Could not check' : change.applies ? yes : no} the ${plain(describeScope(scope))}`
      : 'Not in force';
  return [
    `${style.bold(style.cyan(plain(id)))}${name}  ${style.dim(`(${kind})`)}`,
    ...table(
      [['Defined at', placeOf(definition)], ...factsOf(definition)]
        .filter(([, value]) => value)
        .map(([label = '', value = '']) => [style.dim(label), plain(value)]),
    ),
    ...section(style.bold(standing === 'in_force' ? outcome : style.red(outcome)), [
      `  ${plain(change.reasons.join(' '))}`,
      ...table(
        change.matches
          .slice(0, 5)
          .map(({ file, line, pattern, trigger = pattern }) => [
            plain(file) + (line ? `:${line}` : ''),
            style.dim(plain(trigger)),
          ]),
      ),
    ]),
    ...section(style.bold('Problems'), problemLines(problems, style, '  ')),
    ...(type === 'test_pattern'
      ? []
      : [
          ...section(
            style.bold('Globs') + coverage(definition.file_count),
            globLines(definition.globs, style),
          ),
          ...section(
            style.bold('Triggers'),
            [...definition.trigger_changes, ...definition.trigger_lines].map(text => `  ${plain(text)}`),
          ),
          ...section(style.bold('Exclusions'), globLines(definition.excludes, style)),
        ]),
    ...Object.entries(type === 'rule' ? definition.asks : {}).flatMap(([field, texts]) =>
      askLines(field, texts, style),
    ),
  ];
}

/** Labels and values. A row with an empty value is left out. */
function factsOf(definition: DefinitionReport): string[][] {
  switch (definition.type) {
    case 'rule':
      return [
        ['Key', definition.key],
        ['Risk', definition.risk_level ?? 'none stated'],
        ...definition.verify.map(({ command, args = [], blocking }) => [
          'Verify',
          [command, ...args].join(' ') + (blocking ? ' (blocking)' : ''),
        ]),
        ['Phases', definition.river?.phases.join(', ') ?? ''],
        ['Needs', definition.river?.contexts.join(', ') ?? ''],
      ];
    case 'change_class':
      return [
        ['Requires', definition.required.join(', ')],
        ['Recommends', definition.recommended.join(', ')],
        ['Rules out', definition.not_applicable.join(', ')],
      ];
    case 'test_pattern':
      return [
        ['Evidence', definition.evidence_level],
        ['Proves', definition.proves ?? ''],
        ['Does not prove', definition.does_not_prove ?? ''],
        ['Command', definition.command ?? ''],
        ['Required by', definition.required_by.join(', ')],
        ['Recommended by', definition.recommended_by.join(', ')],
      ];
  }
}

function coverage(files: number | null): string {
  return files === null ? '' : `  cover ${count(files, 'file')} of the repository, after exclusions`;
}

// Globs can be very long, so they come last in each row.
function globLines(globs: readonly GlobReport[], style: Style): string[] {
  return table(
    globs.map(({ text, reading, match_count: amount, needs }) => [
      amount === null ? '' : amount === 0 ? style.yellow('no files') : count(amount, 'file'),
      `${plain(text)}  ${style.dim(`(${plain(reading)}${needs ? `; needs ${needs}` : ''})`)}`,
    ]),
  );
}

function askLines(field: string, texts: readonly string[], style: Style): string[] {
  const heading = field.charAt(0).toUpperCase() + field.slice(1).replaceAll('_', ' ');
  const lines = texts.flatMap(text => text.split(/\r?\n/)).filter(line => line.trim() !== '');
  const indented = lines.map(line => `  ${plain(line)}`);
  return section(style.bold(heading), field === 'body' ? abridged(indented, 8, 'in its file') : indented);
}

function pathLines(explanation: PathExplanation, style: Style): string[] {
  const { path, in_repository, risk, rules, near_misses, classes, tests, defines } = explanation;
  const ruleRow = (rule: RuleOnPath): string[] => [
    style.cyan(plain(rule.id)),
    plain(ruleCaption(rule)),
    `${plain(rule.reason)}  ${style.dim(placeOf(rule.source))}`,
  ];
  const testRow = ({ id, name, basis, change_class }: TestReport, prefix = ''): string[] => [
    style.cyan(plain(id)),
    plain(name),
    prefix + style.dim(change_class === null ? basis : `${basis} by ${plain(change_class)}`),
  ];
  return [
    style.bold(plain(path)) +
      (in_repository ? '' : style.dim('  (not in the repository: new, or ignored by git)')),
    `${riskColour(style, risk.level)(risk.level)}  ${plain(risk.reason)}${risk.rule ? ` (${plain(risk.rule)})` : ''}${risk.source ? `  ${style.dim(placeOf(risk.source))}` : ''}`,
    ...(defines.length > 0 ? [`It defines ${plain(defines.join(', '))}.`] : []),
    ...section(style.bold('Rules that fire'), rules.length > 0 ? table(rules.map(ruleRow)) : ['  None.']),
    ...section(style.bold('Near misses'), table(near_misses.map(ruleRow))),
    ...section(
      style.bold('Change classes'),
      table(
        classes.map(({ id, reason, source }) => [
          style.cyan(plain(id)),
          `${plain(reason)}  ${style.dim(placeOf(source))}`,
        ]),
      ),
    ),
    ...section(
      style.bold('Tests'),
      table([
        ...tests.selected.map(test => testRow(test)),
        ...tests.dropped_min_required.map(test => testRow(test, style.yellow('dropped, '))),
      ]),
    ),
    ...loadingLines(explanation, style),
  ];
}

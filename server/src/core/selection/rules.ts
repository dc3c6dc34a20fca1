import { count, listed } from '../base/wording';
import type { Match, PathIndex } from '../globs/path-index';
import type { Rule } from '../model/rule';
import { doubtAbout, noTriggerIn } from './content-reasons';

/** River's filters. One that is absent filters nothing. */
export interface RuleFilter {
  readonly phase?: string;
  readonly contexts?: readonly string[];
}

export interface RuleSelection {
  readonly rule: Rule;
  readonly fires: boolean;
  readonly matches: readonly Match[];
  /** Why it fires, or every reason why it does not. */
  readonly reasons: readonly string[];
}

export function selectRule(rule: Rule, changed: PathIndex, filter: RuleFilter): RuleSelection {
  const { activation } = rule;
  const silent = (...reasons: string[]): RuleSelection => ({ rule, fires: false, matches: [], reasons });
  if (activation.kind === 'never') return silent(activation.reason);
  if (changed.paths.length === 0) return silent('Nothing has changed.');

  const everything = { file: rule.file, span: rule.span, text: '**', pattern: '**' };
  const triggers = activation.kind === 'always' ? [everything] : rule.triggers;
  const matches = changed.select({ triggers, excludes: rule.excludes, content: rule.content });
  const obstacles = riverObstacles(rule, filter);
  if (matches.length === 0) {
    const excluded = changed.select({ triggers, excludes: [] }).length;
    return silent(
      ...obstacles,
      noTriggerIn(rule, changed) ??
        (excluded > 0
          ? `It excludes the ${count(excluded, 'changed file')} that it matches.`
          : noMatch(rule)),
    );
  }
  if (obstacles.length > 0) return { ...silent(...obstacles), matches };
  const reason = whyItFires(rule, `It matches ${count(matches.length, 'changed file')}.`);
  return { rule, fires: true, matches, reasons: [reason, ...doubtAbout(rule, matches)] };
}

/** `match` says what its globs matched. */
export function whyItFires({ activation, imports = [] }: Rule, match: string): string {
  const imported = imports.length > 0 && `It imports ${listed(imports.map(({ path }) => path))}.`;
  return [activation.kind === 'paths' && match, activation.reason, imported].filter(Boolean).join(' ');
}

function noMatch({ triggers, scope }: Rule): string {
  const [first] = triggers;
  if (!first) return 'It has no globs, so it never fires by path.';
  const folder = scope === undefined || first.text === `${scope}/**` ? '' : ` in ${scope}`;
  return `No changed file${folder} matches ${triggers.length === 1 ? first.text : `its ${triggers.length} globs`}.`;
}

function riverObstacles({ river }: Rule, { phase, contexts }: RuleFilter): string[] {
  if (!river) return [];
  const missing = contexts ? river.contexts.filter(context => !contexts.includes(context)) : [];
  return [
    ...(phase === undefined || river.phases.includes(phase)
      ? []
      : [`It is for the ${river.phases.join(', ')} phase, not ${phase}.`]),
    ...(missing.length === 0 ? [] : [`It needs context that was not given: ${missing.join(', ')}.`]),
  ];
}

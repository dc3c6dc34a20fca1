import type * as Toml from 'smol-toml';
import { lazy } from '../../base/collections';
import { limits } from '../../base/limits';
import { Lines } from '../../base/lines';
import type { ProblemCode } from '../../base/problem-codes';
import { startOfFile } from '../../base/span';
import { isObject } from '../../base/stored-json';
import { Re2Pattern, patternFault } from '../../code/line-pattern';
import { problem } from '../../documents/problems';
import type { SecretAllowlist } from '../../model/allowlist';
import type { ParsedFile, Source } from '../../model/criteria';
import type { Problem } from '../../model/problem';
import type { CriteriaFormat } from '../criteria-format';

const toml = lazy(() => require('smol-toml') as typeof Toml);

/** Reports a problem at the first place where `near` is written, since the parser keeps no positions. */
type Complain = (code: ProblemCode, near: string, message: string) => void;

/** Gitleaks takes a key in any case, and one value in place of a list. */
function valuesAt(table: unknown, ...keys: readonly string[]): unknown[] {
  return Object.entries(isObject(table) ? table : {}).flatMap(([key, value]) =>
    keys.includes(key.toLowerCase()) ? value : [],
  );
}

const textsAt = (table: unknown, key: string): string[] =>
  valuesAt(table, key).map(value => (typeof value === 'string' ? value : JSON.stringify(value)));

const conditions = new Map([
  ...['', 'OR', '||'].map(word => [word, false] as const),
  ...['AND', '&&'].map(word => [word, true] as const),
]);
const targets = ['secret', 'match', 'line'] as const;

/** One with a fault is left out whole: without one of its checks it could allow more than it says. */
function readAllowlist(table: unknown, rules: readonly string[], complain: Complain): SecretAllowlist[] {
  const [paths, regexes] = [textsAt(table, 'paths'), textsAt(table, 'regexes')];
  const [[condition = ''], [written = '']] = [textsAt(table, 'condition'), textsAt(table, 'regextarget')];
  const needsAll = conditions.get(condition.toUpperCase());
  const target = targets.find(known => known === (written || 'secret'));
  const faults = [...paths, ...regexes].flatMap(text => {
    const fault = patternFault(text);
    return fault ? [[text, fault.message.replace('\\\\', '\\')] as const] : [];
  });
  if (needsAll === undefined) faults.push([condition, 'A condition is "AND" or "OR".']);
  if (!target) faults.push([written, 'A regexTarget is "secret", "match" or "line".']);
  for (const [near, message] of faults)
    complain('allowlist-skipped', near, `${message} Until then, this allowlist excuses nothing.`);
  if (faults.length > 0 || needsAll === undefined || !target) return [];
  return [
    {
      rules,
      needsAll,
      target,
      namesCommits: valuesAt(table, 'commits').length > 0,
      paths: paths.map(text => new Re2Pattern(text)),
      regexes: regexes.map(text => new Re2Pattern(text)),
      stopwords: textsAt(table, 'stopwords').map(word => word.toLowerCase()),
    },
  ];
}

function readAllowlists(config: unknown, complain: Complain): SecretAllowlist[] {
  const listsOf = (owner: unknown): unknown[] => valuesAt(owner, 'allowlist', 'allowlists');
  const tables = [
    ...listsOf(config).map(table => [table, textsAt(table, 'targetrules')] as const),
    ...valuesAt(config, 'rules').flatMap(rule =>
      listsOf(rule).map(table => [table, [textsAt(rule, 'id').join()]] as const),
    ),
  ];
  for (const path of textsAt(valuesAt(config, 'extend')[0], 'path'))
    complain(
      'allowlist-not-followed',
      path,
      'Sluice reads that file only if "locations.gitleaks_config" in its own config lists both.',
    );
  const size = tables.reduce((sum, [table]) => sum + 1 + valuesAt(table, 'paths', 'regexes').length, 0);
  if (size <= limits.allowlistPatterns)
    return tables.flatMap(([table, rules]) => readAllowlist(table, rules, complain));
  complain('limit-exceeded', '', `This file has over ${limits.allowlistPatterns} allowlists and patterns.`);
  return [];
}

function read({ text }: Source): ParsedFile {
  const problems: Problem[] = [];
  const complain: Complain = (code, near, message) => {
    const start = text.indexOf(near);
    problems.push(problem(code, start < 0 ? startOfFile : { start, end: start + near.length }, message));
  };
  try {
    const config = toml().parse(text.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n'));
    return { allowlists: readAllowlists(config, complain), problems };
  } catch (error) {
    if (!(error instanceof toml().TomlError)) throw error;
    const cause = /^(?:Invalid TOML document: )?(.*)/.exec(error.message)?.[1] ?? '';
    const span = new Lines(text).spanOfLine(error.line);
    return { problems: [problem('toml-syntax', span, `This is not TOML: ${cause}.`)] };
  }
}

export const gitleaksConfigFormat: CriteriaFormat = {
  kind: 'gitleaks_config',
  locations: ['.gitleaks.toml'],
  endings: ['**/?(.)gitleaks.toml'],
  read,
};

import { startOfFile } from '../../base/span';
import { problem } from '../../documents/problems';
import type { ParsedFile, Source } from '../../model/criteria';
import type { Problem } from '../../model/problem';
import type { Rule } from '../../model/rule';
import { type CriteriaFormat, type RuleHost, ruleKey } from '../criteria-format';
import { tidy, withoutComments } from './prose';
import { escapeGlob, scopeOf, within } from './scope';

/** Adds what all hosts share to the reading of one file: its subtree, its imports and its size. */
export function hostFormat(host: RuleHost): CriteriaFormat {
  const { kind, locations, endings, discover } = host;
  const read = (source: Source): ParsedFile => {
    const parsed = host.read?.(source) ?? { problems: [], rules: [wholeFileRule(host, source)] };
    const folder = scopeOf(host, source.path);
    // A glob that is too costly to match is an error, and is left as it is.
    const usable = new Set(parsed.rules?.flatMap(({ triggers, excludes }) => [...triggers, ...excludes]));
    return {
      references: host.imports?.find(source),
      ...parsed,
      rules: parsed.rules?.map(rule =>
        folder === '' ? atRoot(rule) : nested({ ...rule, scope: folder }, folder, host.name),
      ),
      globs: parsed.globs?.map(glob => (folder !== '' && usable.has(glob) ? within(folder, glob) : glob)),
      problems: [...sizeProblems(host, source.text), ...parsed.problems],
    };
  };
  return { kind, locations, endings, discover, host, read };
}

/** Every folder can have a file of this name, so its path is its id. */
export function wholeFileRule(
  host: Pick<RuleHost, 'kind' | 'name' | 'dropsComments'>,
  { path, text }: Source,
): Rule {
  const kind = host.kind.replaceAll('_', '-');
  return {
    key: ruleKey(kind, path, path),
    id: path,
    kind,
    name: path,
    file: path,
    span: startOfFile,
    triggers: [],
    excludes: [],
    activation: { kind: 'always', reason: `${host.name} always loads it.` },
    guidance: { body: tidy(host.dropsComments ? withoutComments(text) : text) },
  };
}

const atRoot = (rule: Rule): Rule => (rule.activation.kind === 'always' ? { ...rule, isQuiet: true } : rule);

function nested(rule: Rule, folder: string, host: string): Rule {
  const { file, span, activation } = rule;
  const excludes = rule.excludes.map(glob => within(folder, glob));
  if (activation.kind === 'always') {
    const subtree = { file, span, text: `${folder}/**`, pattern: `${escapeGlob(folder)}/**` };
    const reason = `${host} loads it for files in that folder.`;
    return { ...rule, triggers: [subtree], excludes, activation: { kind: 'paths', reason } };
  }
  const triggers = rule.triggers.map(glob => within(folder, glob));
  if (activation.kind === 'never') return { ...rule, triggers, excludes };
  const reason = `It is for ${folder}, and its globs are tried from there and from the root.`;
  return {
    ...rule,
    triggers,
    excludes,
    activation: { kind: 'paths', reason: [reason, activation.reason].join(' ').trim() },
  };
}

function sizeProblems({ sizeLimit }: RuleHost, text: string): Problem[] {
  // No character takes more than three bytes for each of its UTF-16 units.
  if (!sizeLimit || text.length * 3 <= sizeLimit.most) return [];
  const { most, unit, effect } = sizeLimit;
  const size = unit === 'bytes' ? Buffer.byteLength(tidy(text)) : tidy(text).length;
  const message = `This file has ${size} ${unit}, and ${effect} ${most}. Shorten it, or split it.`;
  return size > most ? [problem('text-too-long', startOfFile, message)] : [];
}

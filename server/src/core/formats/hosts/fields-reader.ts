import { parseFrontmatter } from '../../documents/frontmatter';
import { type HostFields, checkFields } from '../../documents/host-fields';
import { fieldOf } from '../../documents/tree';
import { type Dialect, readGlobs } from '../../globs/host-globs';
import type { ParsedFile, Source } from '../../model/criteria';
import type { Activation, Rule, RuleKind } from '../../model/rule';
import type { ObjectNode } from '../../model/syntax';
import { filledFields, isUnreadable, markdownRule } from '../markdown-rule';

/** The frontmatter of one host's Markdown rules. */
export interface RuleFields {
  readonly kind: RuleKind;
  readonly fields: HostFields;
  readonly globsKey: string;
  readonly dialect: Dialect;
  readonly activation: (fields: ObjectNode, hasGlobs: boolean) => Activation;
}

export const byPaths: Activation = { kind: 'paths' };
export const always = (reason: string): Activation => ({ kind: 'always', reason });
export const never = (reason: string): Activation => ({ kind: 'never', reason });

const unreadable = always('Its frontmatter cannot be read, so nothing limits it.');

export function fieldsReader(host: RuleFields): (source: Source) => ParsedFile {
  return source => {
    const parsed = parseFrontmatter(source.text);
    // A host that writes its values without quotes also reads them so.
    const problems = parsed.problems.filter(({ code }) => !host.dialect.bare || code !== 'yaml-needs-quotes');
    const frontmatter = { ...parsed, problems };
    const fields = filledFields(frontmatter);
    const triggers = readGlobs(source, fieldOf(fields, host.globsKey), host.dialect);
    const file = markdownRule(source, frontmatter, {
      kind: host.kind,
      schema: host.fields.schema,
      triggers,
      activation: isUnreadable(source.text, frontmatter)
        ? unreadable
        : host.activation(fields, triggers.globs.length > 0),
      problems: checkFields(source.text, fields, host.fields),
    });
    return { ...file, rules: file.rules?.map(withExclusions) };
  };
}

/** Moves a rule's `!` globs to its exclusions. With no other glob, it is for every other file. */
export function withExclusions(rule: Rule): Rule {
  const excludes = rule.triggers.filter(glob => glob.isExclusion);
  const [first] = excludes;
  if (!first) return rule;
  const triggers = rule.triggers.filter(glob => !glob.isExclusion);
  const everything = { file: rule.file, span: first.span, text: '**', pattern: '**' };
  return {
    ...rule,
    triggers: triggers.length > 0 ? triggers : [everything],
    excludes: rule.activation.kind === 'always' ? [] : excludes,
  };
}

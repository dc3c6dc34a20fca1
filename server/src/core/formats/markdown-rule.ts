import { startOfFile } from '../base/span';
import { type Frontmatter, fenceProblems } from '../documents/frontmatter';
import { fieldsOf, isEmpty, mapFields, notFields, settleProblems, tolerated } from '../documents/host-fields';
import { stringOf } from '../documents/tree';
import type { GlobList } from '../globs/host-globs';
import type { ParsedFile, Source } from '../model/criteria';
import type { Problem } from '../model/problem';
import type { Activation, Rule, RuleKind } from '../model/rule';
import type { JsonSchema, ObjectNode } from '../model/syntax';
import { ruleKey } from './criteria-format';

/** What one host makes of the frontmatter of a rule. */
export interface HostRule {
  readonly kind: RuleKind;
  readonly schema?: JsonSchema;
  readonly triggers: GlobList;
  readonly activation: Activation;
  readonly problems?: readonly Problem[];
}

/** The keys that have a value. Editors write the others as placeholders, and hosts take them as unset. */
export function filledFields({ root }: Frontmatter): ObjectNode {
  return mapFields(fieldsOf(root), (_, value) => (isEmpty(value) ? undefined : value));
}

/** Whether a host can make nothing of the frontmatter. Missing quotes alone are read as they were meant. */
export function isUnreadable(text: string, frontmatter: Frontmatter): boolean {
  return syntaxProblems(text, frontmatter).some(
    ({ severity, code }) => severity === 'error' && code !== 'yaml-needs-quotes' && code !== 'duplicate-key',
  );
}

function syntaxProblems(text: string, frontmatter: Frontmatter): Problem[] {
  const { root, problems } = frontmatter;
  return [...fenceProblems(text, frontmatter, false), ...(problems.length > 0 ? problems : notFields(root))];
}

/** A Markdown file that is one rule, named after the file. No host refuses one for its frontmatter. */
export function markdownRule({ path, text }: Source, frontmatter: Frontmatter, host: HostRule): ParsedFile {
  const { root, unclosed } = frontmatter;
  // What only looks like frontmatter is part of the text.
  const bodyStart = unclosed || notFields(root).length > 0 ? 0 : frontmatter.bodyStart;
  const { kind, schema = {}, triggers, activation } = host;
  const id = path.slice(path.lastIndexOf('/') + 1).replace(/(?<=.)(?:\.instructions)?\.\w+$/, '');
  const description = stringOf(root, 'description')?.value.trim();
  const rule: Rule = {
    key: ruleKey(kind, path, id),
    id,
    kind,
    name: stringOf(root, 'name')?.value.trim() || id,
    file: path,
    span: startOfFile,
    triggers: triggers.usable,
    excludes: [],
    activation,
    guidance: { ...(description && { description }), body: text.slice(bodyStart).trim() },
  };
  return {
    rules: [rule],
    globs: triggers.globs,
    syntax: { language: 'yaml', root, schema },
    problems: settleProblems(tolerated(syntaxProblems(text, frontmatter)), [
      ...(host.problems ?? []),
      ...triggers.problems,
    ]),
  };
}

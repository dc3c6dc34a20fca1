import { type Span, touches } from '../base/span';
import type { CriteriaFile } from '../model/criteria';
import { schemaNodesOf } from './schema-nodes';

export interface OutlineEntry {
  readonly kind: 'rule' | 'class' | 'pattern' | 'risk' | 'precedent';
  readonly name: string;
  readonly detail: string;
  /** Its id. */
  readonly span: Span;
  /** All of it. */
  readonly extent: Span;
}

/** What a file defines, in text order, whether or not it loads. */
export function outlineOf(file: CriteriaFile): OutlineEntry[] {
  const { path, perspectivePack, testPack, rules = [], riskMap = [], precedents = [] } = file;
  const owners = new Map(schemaNodesOf(file.syntax).map(({ node, owner }) => [node.span.start, owner]));
  const extentOf = (span: Span): Span => {
    // A span leaves out the opening quote that its node has.
    const owner = owners.get(span.start - 1) ?? owners.get(span.start);
    if (!owner || !touches(owner.span, span.end)) return span;
    return owner === file.syntax?.root ? { start: 0, end: file.text.length } : owner.span;
  };
  const entries = [
    ...[...(perspectivePack?.perspectives ?? []), ...rules].map(rule => ({ ...rule, kind: 'rule' as const })),
    ...(testPack?.classes ?? []).map(each => ({
      ...each,
      kind: 'class' as const,
      name: each.required.join(', '),
    })),
    ...(testPack?.patterns ?? []).map(pattern => ({ ...pattern, kind: 'pattern' as const })),
    ...[...(perspectivePack?.riskRules ?? []), ...riskMap].map(rule => ({
      ...rule,
      kind: 'risk' as const,
      id: rule.triggers.map(({ text }) => text).join(', '),
      name: rule.level ?? '',
    })),
  ];
  const decided = precedents.map(({ id, title, span, extent }): OutlineEntry => ({
    kind: 'precedent',
    name: id,
    detail: title,
    span,
    extent,
  }));
  if (decided.length > 0) return decided;
  return entries
    .filter(entry => entry.file === path && entry.id.trim() !== '')
    .map(({ kind, id, name, span }) => ({
      kind,
      name: id,
      detail: name === id ? '' : name,
      span,
      extent: extentOf(span),
    }))
    .sort((left, right) => left.span.start - right.span.start);
}

/** Whether the query's characters appear in order, which is how editors go on to filter. */
export function matchesQuery(label: string, query: string): boolean {
  const text = label.toLowerCase();
  let next = 0;
  return Array.from(query.toLowerCase()).every(character => (next = text.indexOf(character, next) + 1) > 0);
}

import { gistOf } from '../formats/hosts/prose';
import type { CriteriaFile } from '../model/criteria';
import type { Rule } from '../model/rule';

/** The files that head every brief, each text once. A `.clinerules` beside an AGENTS.md is sent as a rule instead. */
export function constitutionOf(files: readonly CriteriaFile[]): CriteriaFile[] {
  const hasAgents = files.some(({ path }) => path === 'AGENTS.md');
  const all = files
    .filter(
      ({ kind, loads, path }) => kind === 'constitution' && loads && (path !== '.clinerules' || !hasAgents),
    )
    // River reads its main rules before those of its folder, which sort first by name.
    .toSorted((left, right) => left.path.split('/').length - right.path.split('/').length);
  const gists = all.map(({ text }) => gistOf(text));
  return all.filter((_, index) => gists.indexOf(gists[index] ?? '') === index);
}

/** What a rule says in its own words. One that only imports says nothing. */
export function ownText({ guidance: { body = '' }, imports }: Rule): string {
  return imports && !/(?:^| )[^@ ]/.test(gistOf(body)) ? '' : body;
}

/**
 * Marks the constitution's own rules, and bridges to it such as a CLAUDE.md that only imports AGENTS.md.
 * Digests cover the constitution by its files, so these leave them as they are.
 */
export function markRepeats(rules: readonly Rule[], files: readonly CriteriaFile[]): Rule[] {
  const known = new Set([
    '',
    ...files.flatMap(({ kind, text }) => (kind === 'constitution' ? gistOf(text) : [])),
  ]);
  return rules.map(rule => {
    if (rule.id !== rule.file || !rule.isQuiet) return rule;
    const texts = [ownText(rule), ...(rule.imports ?? []).map(({ text }) => text)];
    return texts.every(text => known.has(gistOf(text))) ? { ...rule, repeatsConstitution: true } : rule;
  });
}

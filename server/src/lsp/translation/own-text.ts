import catalogue from './ja.json';
import { remember } from '../../core/base/collections';
import { builtinSources } from '../../core/formats/packs/builtin';
import { secretScanName } from '../../core/secrets/secret';
import { Translator } from './translator';

// Tells Sluice's words from other people's, where one text can hold either.

/** The texts of each built-in entry, by its id. They are Sluice's even where a team's entry inherits them. */
const builtinTexts = new Map<unknown, unknown[]>();
/** A risk rule shows without its id. */
const riskReasons = new Set<string>();
const builtinNames = new Map<string, string>();
for (const entry of builtinSources.flatMap(({ text }) =>
  Object.values(JSON.parse(text) as Record<string, unknown>).flat(),
)) {
  const { id, name, reason } = entry as { id?: string; name?: string; reason?: string };
  if (reason !== undefined) riskReasons.add(reason);
  if (id === undefined) continue;
  remember(builtinTexts, id, () => []).push(...Object.values(entry as Record<string, unknown>).flat());
  if (name !== undefined && !builtinNames.has(id)) builtinNames.set(id, name);
}

export const translator = new Translator(catalogue, builtinNames);
export const known = (text: string): string => translator.known(text);
export const builtin = (id: unknown, text: string): string =>
  builtinTexts.get(id)?.includes(text) || riskReasons.has(text) ? known(text) : text;

const sentence = (english: string): string => translator.text(english);

/** A team's risk rule gives its own reason. */
export const riskReason = (reason: string): string =>
  /^(It (matches|decides how|is exempt from)|The rule \S+ is|No rule (of|states)|\S+ imports it,) /.test(
    reason,
  )
    ? sentence(reason)
    : builtin(undefined, reason);

/** The patterns below look behind, which takes quadratic time. */
const longestAmidOthers = 2_000;

/** Sluice's own words in a place where a template must expect someone else's. Each matches just those. */
const amidOthers: readonly (readonly [RegExp, (english: string) => string])[] = [
  [/(?<=^P\d from .+ )Fix it and review again, .*/, sentence],
  [/(?<=^P\d from .+ \()[^()]*\.(?=\)$)/, sentence],
  [new RegExp(`(?<=^P\\d from ${secretScanName} at .+: )This looks like [ -~]*\\.`), sentence],
  [/(?<=^The risk is Cliff\. [^:]+: ).*/, riskReason],
  [/(?<=^Lesson for \S+: )(".*|\d+ of \d+ tests? failed\.)$/, sentence],
  // The tags and the legend of a report.
  [/(?<=^P\d )[a-z ]+$|^[A-Z][a-z ]+(?=: \d+$)/, known],
];

export function own(english: string): string {
  // Its lines are the gate's reasons, and each may end in a quotation.
  if (/^Run \w+ cannot be approved: .*\n/.test(english)) return english.split('\n').map(own).join('\n');
  if (english.length > longestAmidOthers) return sentence(english);
  const prepared = english
    // The approval page rewords this.
    .replace(/^(A reviewer found) a claim without evidence:/, '$1 an overclaim:')
    // This heading has the template of a renamed file.
    .replace(/^(\d+) (from .*)/, '$1 findings $2.')
    // A result ends in its check's title.
    .replace(
      /^((\S+): [A-Z]+\b[^(]*\()(.*)\)$/,
      (_, start: string, id: string, title: string) => `${start}${builtin(id, title)})`,
    );
  if (!/^(P\d |The risk is|Lesson for)|: \d+$/.test(english)) return sentence(prepared);
  return sentence(amidOthers.reduce((all, [words, translate]) => all.replace(words, translate), prepared));
}

/** Only what Sluice puts around a finding's own words. */
export function findingDiagnostic(text: string): string {
  return text
    .replace(/^In this file as a whole: .*/, own)
    .replace(/(?<=\n)A check found it .*/, line => translator.opening(line));
}

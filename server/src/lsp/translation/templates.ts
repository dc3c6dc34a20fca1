/**
 * What a placeholder holds, as in `{0:text}`. With no kind it is someone else's text, and stays as it is.
 * - `text`: Sluice's own. The template fits only if this can be translated too.
 * - `any`: usually Sluice's own, at least at its start. What is not stays as it is.
 * - `known`: a fixed word or sentence, which stays as it is unless it has an entry.
 * - `list`: names, as `listed` and `oneOf` join them.
 * - `number` and `word`: digits, or text with no space. They keep a short template from fitting too much.
 */
export const placeholderKinds = ['text', 'any', 'known', 'list', 'number', 'word'] as const;
type PlaceholderKind = (typeof placeholderKinds)[number];

export const placeholder = /\{(\d+)(?::(\w+))?\}/g;

/** By English template. Null marks text that stays in English. */
export type Catalogue = Readonly<Record<string, string | null>>;

export interface Template {
  /** The English around the placeholders: one more than there are of those. */
  readonly literals: readonly string[];
  readonly kinds: readonly (PlaceholderKind | undefined)[];
  /** A text that lacks this cannot fit. */
  readonly longest: string;
  /** It starts with another template's text. */
  readonly isWrapper: boolean;
  readonly translation: string;
}

/** `{file|files}` stands for either word. */
function spellings(english: string): string[] {
  const choice = /\{([\w ']*)\|([\w ']*)\}/.exec(english);
  if (!choice) return [english];
  const [whole, ...words] = choice;
  return words.flatMap(word => spellings(english.replace(whole, word)));
}

/** A message is trimmed when its last sentence is empty. */
const withoutLastSentence = (english: string): string[] =>
  /\w.*\. \{[1-9]\}$/.test(english.replace(/\{\d\}(?!$)/g, '')) ? [english, english.slice(0, -4)] : [english];

export function templatesOf(catalogue: Catalogue): Template[] {
  return Object.entries(catalogue).flatMap(([english, translation]) => {
    if (!translation) return [];
    const stated = new Map([...translation.matchAll(placeholder)].map(([, at, kind]) => [at, kind]));
    const kinds = [...english.matchAll(/\{(\d+)\}( \{[\w ]+\|)?/g)].map(
      ([, at, noun]) => (stated.get(at) ?? (noun && 'number')) as PlaceholderKind | undefined,
    );
    return spellings(english)
      .flatMap(withoutLastSentence)
      .map(spelling => {
        const literals = spelling.split(/\{\d+\}/);
        const longest = literals.reduce((most, each) => (each.length > most.length ? each : most));
        const isWrapper = literals[0] === '' && (kinds[0] === 'text' || kinds[0] === 'any');
        return { literals, kinds: kinds.slice(0, literals.length - 1), longest, isWrapper, translation };
      });
  });
}

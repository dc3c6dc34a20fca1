import { remember } from '../../core/base/collections';
import { type Catalogue, type Template, templatesOf } from './templates';

/** A longer line is mostly someone else's text. */
const longestLine = 10_000;
/** Tries at fitting a placeholder, for one text. Past it the best fit so far stands. */
const mostSteps = 3_000;
const textsKept = 5_000;

const sentenceEnd = /(?<=[.?]) +/g;
const joint = /(?<=[.?]) +|[,;] | and | · /g;

interface Fit {
  readonly text: string;
  /** How many characters of the English were recognised. Each template costs one. The highest reading wins. */
  readonly score: number;
  /** It ends in someone else's text, so nothing after it is Sluice's. */
  readonly isOpen?: boolean;
}

/** The work on one text. */
interface Search {
  readonly templates: readonly Template[];
  readonly fits: Map<string, Fit | undefined>;
  steps: number;
}

const better = (best: Fit | undefined, next: Fit | undefined): Fit | undefined =>
  next && (!best || next.score > best.score) ? next : best;

/** Turns finished English into Japanese, by finding the templates that made it. What it cannot find stays whole. */
export class Translator {
  readonly #fixed = new Map<string, string>();
  readonly #templates: Template[] = [];
  readonly #done = new Map<string, string>();
  readonly #names: ReadonlyMap<string, string>;

  /** `names` are the built-in entries' names, by id. */
  constructor(catalogue: Catalogue, names: ReadonlyMap<string, string> = new Map()) {
    this.#names = names;
    for (const template of templatesOf(catalogue)) {
      if (template.kinds.length > 0) this.#templates.push(template);
      else this.#fixed.set(template.longest, template.translation);
    }
    for (const [english, translation] of [...this.#fixed].flatMap(otherForms))
      if (!this.#fixed.has(english)) this.#fixed.set(english, translation);
    this.#templates.sort((left, right) => Number(left.isWrapper) - Number(right.isWrapper));
  }

  /** Only for a text that has an entry as a whole. */
  known(text: string): string {
    return this.#fixed.get(text) ?? text;
  }

  /** For Sluice's own text, with whatever it quotes. */
  text(text: string): string {
    if (this.#done.size > textsKept) this.#done.clear();
    const translate = (): string => {
      const lines = text.split('\n');
      const search = this.#searchOf(text);
      for (const [index, line] of lines.entries()) {
        const english = line.trim();
        if (english === '') continue;
        const fit = this.#fit(english, search);
        if (fit) lines[index] = line.replace(english, () => fit.text);
        if (!fit || fit.isOpen) break;
      }
      return lines.join('\n');
    };
    return text.length > longestLine ? translate() : remember(this.#done, text, translate);
  }

  /** For a text that starts with Sluice's sentences, and goes on in someone else's. */
  opening(text: string): string {
    return this.#opening(text, this.#searchOf(text)).text;
  }

  #searchOf(text: string): Search {
    const start = text.slice(0, longestLine);
    const templates = this.#templates.filter(({ longest }) => start.includes(longest));
    return { templates, fits: new Map(), steps: mostSteps };
  }

  #opening(text: string, search: Search): Fit {
    let best = this.#fit(text, search);
    if (best) return best;
    for (const { index } of text.slice(0, longestLine).matchAll(sentenceEnd)) {
      if (search.steps-- <= 0) break;
      const head = this.#fit(text.slice(0, index), search);
      best = better(best, head && { ...head, text: head.text + text.slice(index), isOpen: true });
    }
    return best ?? { text, score: 0, isOpen: true };
  }

  /** The whole of `text`, as one template or as several in a row. */
  #fit(text: string, search: Search): Fit | undefined {
    const fixed = this.#fixed.get(text);
    if (fixed !== undefined) return { text: fixed, score: text.length };
    if (search.fits.has(text) || text.length > longestLine) return search.fits.get(text);
    let best: Fit | undefined;
    for (const template of search.templates) {
      // Once it is known to quote someone, no other reading may look inside the quotation.
      if (best?.isOpen && template.isWrapper) break;
      const [first = ''] = template.literals;
      if (
        text.startsWith(first) &&
        text.endsWith(template.literals.at(-1) ?? '') &&
        text.includes(template.longest)
      )
        best = better(best, this.#fill(template, text.slice(first.length), [], search));
    }
    for (const { index, 0: between } of text.matchAll(joint)) {
      if (best?.isOpen || search.steps-- <= 0) break;
      const head = this.#fit(text.slice(0, index), search);
      const tail = head && !head.isOpen && this.#fit(text.slice(index + between.length), search);
      if (tail)
        best = better(best, {
          ...tail,
          text: join(head.text, between, tail.text),
          score: head.score + tail.score,
        });
    }
    search.fits.set(text, best);
    return best;
  }

  /** Fits `rest` to the placeholders that follow those in `values`. */
  #fill(template: Template, rest: string, values: readonly Fit[], search: Search): Fit | undefined {
    const at = values.length;
    const next = template.literals[at + 1];
    if (next === undefined) return filled(template, values);
    const isLast = at === template.kinds.length - 1;
    const start = isLast ? rest.length - next.length : 0;
    let best: Fit | undefined;
    for (
      let end = rest.indexOf(next, start);
      end >= 0 && search.steps-- > 0;
      end = rest.indexOf(next, end + 1)
    ) {
      const value = this.#value(template, at, rest.slice(0, end), search);
      if (value)
        best = better(best, this.#fill(template, rest.slice(end + next.length), [...values, value], search));
      // Of two placeholders that touch, the second takes all.
      if (isLast || next === '') break;
    }
    return best;
  }

  #value({ kinds, literals, longest }: Template, at: number, text: string, search: Search): Fit | undefined {
    const asItIs = { text, score: 0 };
    const kind = kinds[at];
    if (kind === 'number') return /^[\d.]+$/.test(text) ? asItIs : undefined;
    if (kind === 'word') return /^\S*[^\s:]$/.test(text) ? asItIs : undefined;
    const before = literals[at] ?? '';
    const isFirst = at === 0 && before === '';
    const isLast = at === kinds.length - 1 && literals[at + 1] === '';
    // What follows a colon or a sentence, to the end, is free text. Elsewhere a name is expected.
    const isOpen = isLast && /[.:] ?$/.test(before);
    const isPlausible = isFirst
      ? !/^$|[.?:] /.test(text)
      : isOpen || /["(`]$/.test(before) || !/[.?] [A-Z]/.test(text);
    if (kind === 'text' || kind === 'any') {
      // In "reviewer: its words", that the name has an entry is chance.
      if (isFirst && longest === ': ' && !text.includes(' ')) return undefined;
      if (text === '') return isFirst && kind === 'any' ? undefined : asItIs;
      const fit =
        kind === 'any' && isLast ? this.#opening(text.trim(), search) : this.#fit(text.trim(), search);
      if (fit && fit.score > 0) return fit.isOpen && !isLast ? undefined : fit;
      // Punctuation alone is too little to know a template by.
      const isKnown = /\w/.test(longest) || isOpen || !text.includes(' ');
      return kind === 'any' && isPlausible && isKnown ? { ...asItIs, isOpen } : undefined;
    }
    if (kind === 'known' && this.#fixed.has(text)) return this.#fit(text, search);
    if (!isPlausible) return undefined;
    return kind === 'list' ? { text: this.#list(text), score: 0 } : { ...asItIs, isOpen };
  }

  #list(text: string): string {
    let list = text.replace(/,? and (\d+) more$/, '、他 $1 件').replace(/" or "(?=[^"]*"$)/, '" または "');
    for (const [id, name] of this.#names) list = list.replace(`${id} ${name}`, `${id} ${this.known(name)}`);
    return list;
  }
}

/** A message may quote just the first sentence of a description, and a state's name changes its case. */
function otherForms([english, translation]: [string, string]): [string, string][] {
  const [first = '', ...rest] = english.split(sentenceEnd);
  const [start = '', ...end] = translation.split(/(?<=。)/);
  if (rest.length > 0) return rest.length === end.length ? [[first, start]] : [];
  if (!/^\w+( \w+)?$/.test(english)) return [];
  const words = english.replace('_', ' ').toLowerCase();
  return [words, words.charAt(0).toUpperCase() + words.slice(1)].map(form => [form, translation]);
}

function filled({ literals, translation }: Template, values: readonly Fit[]): Fit {
  const text = translation.replace(
    // The space that sets off a Latin word is not wanted between two Japanese ones.
    /( ?)\{(\d+)(?::\w+)?\}( ?)/g,
    (whole, before: string, index: string, after: string, offset: number) => {
      const { text: value = '', score = 0 } = values[Number(index)] ?? {};
      if (value === '') return before && after;
      const touches = (left = '', right = ''): boolean => score > 0 && isJapanese(left) && isJapanese(right);
      return (
        (touches(translation[offset - 1], value[0]) ? '' : before) +
        value +
        (touches(value.at(-1), translation[offset + whole.length]) ? '' : after)
      );
    },
  );
  return {
    text,
    score: values.reduce((sum, { score }) => sum + score, literals.join('').length - 1),
    isOpen: literals.at(-1) === '' && values.at(-1)?.isOpen,
  };
}

const isJapanese = (character: string): boolean => character >= '\u3000';

function join(head: string, between: string, tail: string): string {
  if (between.trim() === '') return head.endsWith('。') ? head + tail : `${head} ${tail}`;
  return head + (between === ' · ' ? between : '、') + tail;
}

import { literally } from '../base/wording';
import type { EditedFile } from './contracts';
import { wordPattern } from './declarations';
import { isCompound } from './references';

/** A string, key or error type that a change takes out. Other code may still spell it, and no compiler would say so. */
export interface LostWord {
  readonly word: string;
  /** Where it was. */
  readonly path: string;
  readonly line: number;
  readonly isError: boolean;
  /** Finds it where it is relied on. */
  readonly spelling: RegExp;
  readonly weight: number;
}

const quoted = /(["'`])([\w/][\w./:\- ]{2,58}\w)\1|(?<![:\w]):(\w{4,60})/g;
const key = /\b(\w{4,60})\s*(?::(?!:)|=(?!=))/g;
const thrown = /\b(?:throw|raise)\s+(?:new\s+)?(?:\w+[.\\:]+)*(\w+(?:Error|Exception))\b|\b(Err[A-Z]\w+)/;
const mostLines = 500;

export function lostWords(files: readonly EditedFile[]): LostWord[] {
  const added = files.flatMap(({ lines }) => lines.filter(({ action }) => action === 'added'));
  const addedText = added.map(({ code }) => code).join('\n');
  // One that is added elsewhere has only moved.
  return files.flatMap(lostIn).filter(({ word }) => !wordPattern([word]).test(addedText));
}

function lostIn({ old, now, lines }: EditedFile): LostWord[] {
  if (!old || !now) return [];
  const lost = new Map<string, LostWord>();
  for (const { code, line, number } of lines
    .filter(({ action }) => action === 'removed')
    .slice(0, mostLines)) {
    if (old.imports().holds(old.positions.spanOfLine(number).end - 1)) continue;
    const place = { path: now.path, line };
    const strings = [...code.matchAll(quoted)].map(([, , text, symbol]) => text ?? symbol ?? '');
    // In code, a name before "=" is a variable.
    const keys = [...code.matchAll(key)].flatMap(([text, name = '']) =>
      isCompound(name) && !(old.facts && text.endsWith('=')) ? name : [],
    );
    for (const word of [...strings, ...keys].filter(each => !now.code.includes(each))) {
      const [text, isUnusual] = [literally(word), /[_A-Z.:/-]/.test(word.slice(1))];
      const spelling = new RegExp(`["'\`]${text}["'\`]|${isUnusual ? '[:.>]' : ':'}${text}\\b`, 'g');
      lost.set(word, { ...place, word, isError: false, spelling, weight: isUnusual ? 7 : 4.5 });
    }
    const [found, holder] = [thrown.exec(code), now.enclosing(line)];
    const word = found?.[1] ?? found?.[2];
    if (word && holder && !now.slice('code', holder.first, holder.last).includes(word)) {
      const spelling = new RegExp(
        `(?:\\b(?:catch|except|rescue|instanceof|Is|As|case)\\b|==).{0,100}\\b${word}\\b`,
        'g',
      );
      lost.set(word, { ...place, word, isError: true, spelling, weight: 7 });
    }
  }
  return [...lost.values()];
}

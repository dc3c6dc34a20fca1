import type { Span } from '../base/span';

export interface EmbeddedObject extends Span {
  /** False where the text stops being JSON before the object closes. */
  readonly isValid: boolean;
}

/** The outermost JSON objects among other text, in one pass. */
export function embeddedObjects(text: string): EmbeddedObject[] {
  const objects: EmbeddedObject[] = [];
  const opening = /\{\s*(?="|$)/g;
  const token = /\s*("[^"\\\n]*(?:\\.[^"\\\n]*)*"|[{}[\],:]|-?\d[\d.eE+-]*|true|false|null)/y;
  for (let match; (match = opening.exec(text));) {
    const start = match.index;
    let [end, depth] = [start + 1, 1];
    token.lastIndex = end;
    for (let next; depth > 0 && (next = token.exec(text)); end = token.lastIndex) {
      if (next[1] === '{') depth++;
      if (next[1] === '}') depth--;
    }
    objects.push({ start, end, isValid: depth === 0 && parses(text.slice(start, end)) });
    opening.lastIndex = end;
  }
  return objects;
}

function parses(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

import { limits } from '../base/limits';

export type StructureFault =
  | { readonly kind: 'repeated-key'; readonly offset: number; readonly key: string }
  | { readonly kind: 'too-deep'; readonly offset: number };

/**
 * The first thing that `JSON.parse` lets through in valid JSON and should not. It skips over values,
 * since a parser that builds them would take many times longer on a large report.
 */
export function structureFault(json: string): StructureFault | undefined {
  const open: (Set<string> | undefined)[] = [];
  let [start, end] = [0, 0];
  for (let offset = 0; offset < json.length; offset++) {
    switch (json.charAt(offset)) {
      case '"':
        start = offset;
        offset = end = closingQuote(json, start);
        break;
      case ':': {
        const written = json.slice(start + 1, end);
        const key = written.includes('\\') ? (JSON.parse(`"${written}"`) as string) : written;
        const keys = (open[open.length - 1] ??= new Set());
        if (keys.size === keys.add(key).size) return { kind: 'repeated-key', offset: start, key };
        break;
      }
      case '{':
      case '[':
        if (open.push(undefined) > limits.nestingDepth) return { kind: 'too-deep', offset };
        break;
      case '}':
      case ']':
        open.pop();
    }
  }
  return undefined;
}

function closingQuote(json: string, opening: number): number {
  for (let at = json.indexOf('"', opening + 1); ; at = json.indexOf('"', at + 1)) {
    let backslashes = 0;
    while (json[at - backslashes - 1] === '\\') backslashes++;
    if (backslashes % 2 === 0) return at;
  }
}

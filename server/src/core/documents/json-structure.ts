import { limits } from '../base/limits';
import { Refusal } from '../base/refusal';

export type StructureFault =
  | { readonly kind: 'repeated-key'; readonly offset: number; readonly key: string }
  | { readonly kind: 'too-deep'; readonly offset: number };

/**
 * The first thing that `JSON.parse` lets through and should not, which means something only in valid JSON.
 * It refuses any text that the parser would run out of memory on, so it comes first. It skips over values,
 * since a parser that builds them would take many times longer on a large report.
 */
export function structureFault(json: string): StructureFault | undefined {
  const open: (Set<string> | undefined)[] = [];
  let fault: StructureFault | undefined;
  let [start, end, values] = [0, 0, 0];
  for (let offset = 0; offset < json.length; offset++) {
    switch (json.charAt(offset)) {
      case '"':
        start = offset;
        offset = end = closingQuote(json, start);
        break;
      case ':': {
        if (open.length > limits.nestingDepth) break;
        const key = keyOf(json.slice(start + 1, end));
        const keys = (open[open.length - 1] ??= new Set());
        if (keys.size === keys.add(key).size) fault ??= { kind: 'repeated-key', offset: start, key };
        if (keys.size > limits.objectKeys)
          throw new Refusal(
            'limit_exceeded',
            `A JSON object is limited to ${limits.objectKeys} keys. Split it.`,
          );
        start = end;
        break;
      }
      case '{':
      case '[':
        if (open.push(undefined) > limits.nestingDepth) fault ??= { kind: 'too-deep', offset };
        values++;
        break;
      case ',':
        values++;
        break;
      case '}':
      case ']':
        open.pop();
    }
    if (values > limits.reportEntries)
      throw new Refusal('limit_exceeded', `JSON is limited to ${limits.reportEntries} values. Split it.`);
  }
  return fault;
}

function keyOf(written: string): string {
  try {
    return written.includes('\\') ? (JSON.parse(`"${written}"`) as string) : written;
  } catch {
    return written;
  }
}

function closingQuote(json: string, opening: number): number {
  for (let at = json.indexOf('"', opening + 1); ; at = json.indexOf('"', at + 1)) {
    if (at < 0) return json.length;
    let backslashes = 0;
    while (json[at - backslashes - 1] === '\\') backslashes++;
    if (backslashes % 2 === 0) return at;
  }
}

import canonicalize from 'canonicalize';

/** RFC 8785: one spelling for a value, whatever the order of its keys. */
export function canonicalJson(value: object): string {
  // The library takes several times as long, which tells on thousands of findings.
  return isInOrder(value) ? JSON.stringify(value) : (canonicalize(value) ?? '');
}

function isInOrder(value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return typeof value !== 'number' || Number.isFinite(value);
  if (Array.isArray(value)) return value.every(isInOrder);
  let last = '';
  for (const key in value) {
    if (key < last || !isInOrder((value as Record<string, unknown>)[key])) return false;
    last = key;
  }
  return true;
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The JSON object that the text holds, if it holds one. */
export function parseObject(text: string): Record<string, unknown> | undefined {
  try {
    const value: unknown = JSON.parse(text.replace(/^\uFEFF/, ''));
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** False for JSON that parses but has no canonical form: a number such as 1e999, or endless nesting. */
export function isCanonicalizable(value: object): boolean {
  try {
    canonicalJson(value);
    return true;
  } catch {
    return false;
  }
}

import { TomlError, parse } from 'smol-toml';
import { isObject } from '../../../../core/base/stored-json';

export function parseToml(text: string): unknown {
  try {
    return parse(text);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    throw new SyntaxError(`Line ${error.line} is not TOML.`, { cause: error });
  }
}

/** The table at a dotted key, or an empty one. */
export function tableAt(value: unknown, ...keys: readonly string[]): Record<string, unknown> {
  const found = keys.reduce((owner, key) => (isObject(owner) ? owner[key] : undefined), value);
  return isObject(found) ? found : {};
}

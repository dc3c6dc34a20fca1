import { applyEdits, modify } from 'jsonc-parser';
import { lineEndOf } from '../../base/span';

/** A config with CI's key in it, and its leave to comment. Comments and layout stay. */
export function withCiSettings(text: string, publicKey: string, comments: boolean): string {
  const formattingOptions = { insertSpaces: !/^\t/m.test(text), tabSize: 2, eol: lineEndOf(text) };
  const set = (before: string, path: string[], value: unknown): string =>
    applyEdits(before, modify(before, path, value, { formattingOptions }));
  const keyed = set(text.replace(/^\uFEFF/, ''), ['ci', 'public_keys'], [publicKey]);
  return set(keyed, ['publish', 'comments'], comments);
}

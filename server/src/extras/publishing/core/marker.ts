import { digestOf } from '../../../core/base/digest';
import { canonicalJson } from '../../../core/base/stored-json';
import type { Content } from './publication';
import type { Writer } from './writer';

const keyDigits = 24;
// Only the last line counts, which neither outside text nor a quotation of the post can be.
const marker = /(?:^|\n)(?:<!-- |\()sluice:([a-z]+-[\da-f]{24})(?: -->|\))\s*$/;

/** Gives content its key, and ends its body with that. */
export function sealed<C extends Content>(content: C, writer: Writer): C & { readonly key: string } {
  const key = `${content.kind}-${digestOf(canonicalJson(content)).slice(-keyDigits)}`;
  const marked = content.kind !== 'status' && { body: `${content.body}\n\n${writer.aside(`sluice:${key}`)}` };
  return Object.assign({}, content, marked, { key });
}

/** The key of the write that made a post, if one did. */
export function keyIn(body: string): string | undefined {
  return marker.exec(body)?.[1];
}

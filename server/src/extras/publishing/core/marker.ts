import { digestOf } from '../../../core/base/digest';
import { canonicalJson } from '../../../core/base/stored-json';
import type { Content, Write } from './publication';
import type { Writer } from './writer';

const keyDigits = 24;
// Only the last line counts, which neither outside text nor a quotation of the post can be.
const marker = /(?:^|\n)(?:<!-- |\()sluice:([a-z]+-[\da-f]{24})(?: -->|\))\s*$/;

/** Gives content its key, and ends its body with that. */
export function sealed(content: Content, writer: Writer): Write {
  const key = `${content.kind}-${digestOf(canonicalJson(content)).slice(-keyDigits)}`;
  if (content.kind === 'status') return { ...content, key };
  return { ...content, key, body: `${content.body}\n\n${writer.aside(`sluice:${key}`)}` };
}

/** The key of the write that made a post, if one did. */
export function keyIn(body: string): string | undefined {
  return marker.exec(body)?.[1];
}

import { problem } from '../../documents/problems';
import { isString } from '../../documents/tree';
import type { Problem } from '../../model/problem';
import type { Node } from '../../model/syntax';
import { findPrivateKeys } from '../../secrets/private-keys';
import { isPlaceholder } from '../../secrets/values';

// Only what AI Quality Pilot refuses too, so that every contract that it loads also loads here.
const credentialWord = '(?:password|passwd|api[_-]?key|token|secret)';
const credentialKey = new RegExp(`${credentialWord}$`, 'i');
const credentials = [
  /\bBearer ([\w.~+/=-]{12,2000})/dgi,
  /\b((?:sk-|ghp_|github_pat_|glpat-|xox[baprs]-)[\w-]{12,2000})/dg,
  new RegExp(
    `(?:\\b${credentialWord} ?[:=] ?|--${credentialWord} )\\\\?["']?([^\\s"'\\\\-][^\\s"'\\\\]{0,2000})`,
    'dgi',
  ),
];
const address = /(?<![\w.+-])[\w.+-]{1,64}@(?:[a-z\d-]{1,63}\.){1,8}[a-z]{2,24}\b/gi;
const credentialMessage =
  'This looks like a credential, and a case is committed and shown in results. Read it from a variable that "requires.env" names.';
const addressMessage = 'A case cannot hold an e-mail address. Remove it, or read it from a fixture.';

/** Credentials and personal data in a case's values. */
export function rawSecrets(text: string, node: Node, key = ''): Problem[] {
  if (node.kind === 'array') return node.items.flatMap(item => rawSecrets(text, item));
  if (node.kind === 'object')
    return node.properties.flatMap(each => rawSecrets(text, each.value, each.key.value));
  if (!isString(node)) return [];
  const written = text.slice(node.span.start, node.span.end);
  const at = (start: number, end: number, message: string): Problem =>
    problem('raw-secret-detected', { start: node.span.start + start, end: node.span.start + end }, message);

  if (credentialKey.test(key) && node.value !== '' && !isPlaceholder(node.value.slice(0, 2000)))
    return [at(0, written.length, credentialMessage)];
  return [
    ...findPrivateKeys(written).map(({ span }) => at(span.start, span.end, credentialMessage)),
    ...credentials
      .flatMap(pattern => [...written.matchAll(pattern)])
      .filter(match => !isPlaceholder(match[1] ?? ''))
      .map(({ indices }) => at(...(indices?.[1] ?? [0, 0]), credentialMessage)),
    ...[...written.matchAll(address)].map(match =>
      at(match.index, match.index + match[0].length, addressMessage),
    ),
  ];
}

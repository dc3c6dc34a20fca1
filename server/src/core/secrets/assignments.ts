import { type Secret, secret } from './secret';
import { isPlaceholder, isSourceFile, looksChosen, readsAsName } from './values';

const credentialName =
  /(?<password>pass(?:word|wd|phrase)|[_.-](?:pass|pwd))|secret|token|credentials?|(?:api|access|secret|private|auth|signing|encryption|master|account)[_.-]?key(?:_base)?/;
// Quotes may be escaped, as they are in code that is quoted in JSON. Every repeat is bounded, so the search is linear.
const operator =
  /(?:\\?["'`]\]?)?(?:: ?&?(?:str|string)(?= ?=))?(?<operator>[ \t]{0,40}(?::=|=>|[:=])[ \t]{0,40})/;
const value =
  /\\?(?<quote>["'`])(?<quoted>[^\s"'`\\]{8,2000})(?=\\?\k<quote>)|(?<bare>[^\s"'`\\,;&()[\]{}<>=]{8,2000}={0,2})(?=$|[\s"'`,;&)}]|\\[nr"])/;
const assignment = new RegExp(`(?:${credentialName.source})${operator.source}(?=${value.source})`, 'gid');
const authorization = /\b(?:Bearer|Authorization["']?[:=] ?["']?Basic) ([\w.~+/-]{20,2000}={0,2})/dg;

const realEnvFile = /(?:^|\/)\.env(?:\.(?:local|prod|production|staging))?$/;
/** Names that end like a credential's and are not one. A badge's token is meant to be published. */
const harmlessName =
  /(?:page|next|continuation|sync|cancel|cancellation|csrf|xsrf|public_?key|client_?request|idempotency|\.svg\?)[_-]?token$/i;

function isAssignedSecret(path: string, name: string, groups: Partial<Record<string, string>>): boolean {
  const { quoted, bare, operator, password } = groups;
  const text = quoted ?? bare ?? '';
  if (harmlessName.test(name) || isPlaceholder(text)) return false;
  if (realEnvFile.test(path))
    return !/^\d+$|^(?:disabled|required|optional)$/.test(text) || password !== undefined;
  if (!looksChosen(text)) return false;

  // In a program a bare value is an expression, unless it is part of a command or a URL in a string.
  if (bare && isSourceFile(path) && !(operator === '=' && /(?:\b[A-Z_]{6,}|(?:--|[?&])[\w-]+)$/.test(name)))
    return false;
  if (bare && /^[a-z_$][\w$]{0,30}(?:[?!]?\.[a-z_$][\w$]{0,30})+!?$/i.test(bare)) return false;
  if (!readsAsName(text)) return true;
  // People do make passwords from a word or two and a number.
  return password !== undefined && /^[a-z]+[@#$]?\d+$/i.test(text) && !(bare && /pass|pwd/i.test(text));
}

function* assignedSecrets(path: string, text: string): Generator<Secret> {
  for (const { groups = {}, indices } of text.matchAll(assignment)) {
    const [start = 0, end = 0] = indices?.groups?.quoted ?? indices?.groups?.bare ?? [];
    const [nameEnd = 0] = indices?.groups?.operator ?? [];
    const name = text.slice(Math.max(nameEnd - 40, 0), nameEnd).replace(/["'`\]\\]+$/, '');
    if (isAssignedSecret(path, name, groups))
      yield secret(
        'credential-assignment',
        groups.password ? 'a password' : 'a key or token',
        start,
        end - start,
      );
  }
}

function* authorizationSecrets(text: string): Generator<Secret> {
  for (const { 1: token = '', indices } of text.matchAll(authorization))
    if (!isPlaceholder(token) && looksChosen(token) && !readsAsName(token))
      yield secret(
        'authorization-header',
        'the credential of an Authorization header',
        indices?.[1]?.[0] ?? 0,
        token.length,
      );
}

/** Credentials that have no shape of their own, and are known by where they stand. */
export function findCredentials(path: string, text: string): Secret[] {
  return [...assignedSecrets(path, text), ...authorizationSecrets(text)];
}

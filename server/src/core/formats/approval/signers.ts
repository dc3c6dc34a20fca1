import { createHash } from 'node:crypto';
import { Lines } from '../../base/lines';
import { Refusal } from '../../base/refusal';
import { type Span, startOfFile } from '../../base/span';
import { problem } from '../../documents/problems';
import type { ParsedFile, Source } from '../../model/criteria';
import type { Problem } from '../../model/problem';

/** Keeps a signature made for something else, such as a commit, from passing as an approval. */
export const approvalNamespace = 'sluice-approval';

/** One well-formed line of `allowed_signers`. */
export interface Signer {
  readonly principals: readonly string[];
  readonly hasWildcard: boolean;
  /** As ssh-keygen prints it: `SHA256:...`. */
  readonly fingerprint: string;
  readonly line: string;
}

interface SignerField {
  readonly text: string;
  readonly span: Span;
}

const keyType = /^(?:ssh-(?:ed25519|rsa|dss)|ecdsa-sha2-nistp\d{3}|sk-[\w-]+@openssh\.com)$/;
const knownOption = /^(?:namespaces="[^"]*"|valid-(?:after|before)="\d{8}(?:\d{4}|\d{6})?Z?")$/i;
const example = '"approver@example.test ssh-ed25519 AAAA..."';

function split(text: string, offset: number, pattern: RegExp): SignerField[] {
  return [...text.matchAll(pattern)].map(({ 0: field, index }) => ({
    text: field,
    span: { start: offset + index, end: offset + index + field.length },
  }));
}

/** A public key is a series of length-prefixed parts that starts with its type, so a cut one shows. */
function fingerprintOf(type: string, base64: string): string | undefined {
  const bytes = Buffer.from(base64, 'base64');
  let end = 0;
  let parts = 0;
  for (; end + 4 <= bytes.length; parts++) end += 4 + bytes.readUInt32BE(end);
  const whole = end === bytes.length && parts > 1 && bytes.toString('base64') === base64;
  if (!whole || bytes.toString('latin1', 4, 4 + bytes.readUInt32BE(0)) !== type) return undefined;
  return `SHA256:${createHash('sha256').update(bytes).digest('base64').replace('=', '')}`;
}

function optionProblems({ text, span }: SignerField): Problem[] {
  if (!knownOption.test(text)) {
    const message =
      'Sluice takes the options namespaces="...", valid-after="YYYYMMDD" and valid-before="YYYYMMDD". Correct or remove this one.';
    return [problem('signer-malformed', span, message)];
  }
  const namespaces = /^namespaces="([^*?]*)"$/i.exec(text)?.[1]?.split(',');
  if (!namespaces || namespaces.includes(approvalNamespace)) return [];
  const message = `This key cannot sign approvals. Add ${approvalNamespace} to its namespaces.`;
  return [problem('signer-other-namespace', span, message)];
}

function readLine(line: string, span: Span): { signer?: Signer; problems: Problem[] } {
  const malformed = (where: Span, message: string): { problems: Problem[] } => ({
    problems: [problem('signer-malformed', where, message)],
  });
  // Only the blanks that ssh-keygen knows divide fields, so a full-width space is reported.
  const fields = split(line, span.start, /(?:"[^"]*"|[^ \t"]+|")+/g);
  const typeAt = fields.findIndex(field => keyType.test(field.text));
  const [names, type, key] = [fields[0], fields[typeAt], fields[typeAt + 1]];
  if (type && typeAt === 0)
    return malformed(type.span, `Put the approver's name before the key, as in ${example}.`);
  if (!names || !type || !key || typeAt > 2)
    return malformed(span, `Write a name and a public key, divided by plain spaces, as in ${example}.`);
  const fingerprint = fingerprintOf(type.text, key.text);
  if (!fingerprint)
    return malformed(key.span, `This is not a whole ${type.text} key. Copy it again from the .pub file.`);

  const principals = names.text.replace(/^"(.*)"$/, '$1').split(',');
  if (principals.some(name => name === '' || name.includes('"') || name.includes('=')))
    return malformed(names.span, `Start the line with the approver's name, as in ${example}.`);
  const options = fields
    .slice(1, typeAt)
    .flatMap(({ text, span: { start } }) => split(text, start, /(?:"[^"]*"|[^,"]+|")+/g));
  const problems = options.flatMap(optionProblems);
  if (problems.some(({ code }) => code === 'signer-malformed')) return { problems };

  const hasWildcard = principals.some(name => /[*?]|^!/.test(name));
  const message = 'With a pattern, this key could approve under any name that fits. Name its owner.';
  if (hasWildcard) problems.unshift(problem('signer-wildcard', names.span, message));
  return { signer: { principals, hasWildcard, fingerprint, line }, problems };
}

export function parseSigners(text: string): { signers: Signer[]; problems: Problem[] } {
  const lines = new Lines(text);
  const parsed = Array.from({ length: lines.count }, (_, index) => lines.spanOfLine(index + 1)).flatMap(
    span => {
      const line = text.slice(span.start, span.end);
      return /^\s*(?:#|$)/.test(line) ? [] : [readLine(line, span)];
    },
  );
  const message = `Nobody is listed, so nobody can sign an approval. Add a line such as ${example}, or delete the file.`;
  return {
    signers: parsed.flatMap(({ signer }) => signer ?? []),
    problems:
      parsed.length > 0
        ? parsed.flatMap(({ problems }) => problems)
        : [problem('signers-empty', startOfFile, message)],
  };
}

export function readSigners({ text }: Source): ParsedFile {
  return { problems: parseSigners(text).problems };
}

/** The line, without its line end, that lets a key sign approvals and nothing else. */
export function enrolmentLine(principal: string, publicKey: string): string {
  if (!/^[^\s\p{Cc},"*?!#=]+$/u.test(principal))
    throw new Refusal(
      'invalid_signer',
      `${JSON.stringify(principal)} cannot name a signer. Use an e-mail address, or a name with no spaces, commas or wildcards.`,
    );
  const line = `${principal} namespaces="${approvalNamespace}" ${publicKey.trim().split(/\s+/, 2).join(' ')}`;
  if (parseSigners(line).problems.length > 0)
    throw new Refusal('invalid_signer', 'The key is not an SSH public key. Use the one in your .pub file.');
  return line;
}

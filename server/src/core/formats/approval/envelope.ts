import { canonicalJson, isObject, parseObject } from '../../base/stored-json';

const payloadType = 'application/vnd.in-toto+json';
const statementType = 'https://in-toto.io/Statement/v1';

interface StatementSubject {
  readonly name?: string;
  /** Lowercase hex by algorithm, such as `sha256` or `gitCommit`. */
  readonly digest: Readonly<Record<string, string>>;
}

/** An in-toto statement. */
export interface Statement {
  readonly subjects: readonly StatementSubject[];
  readonly predicateType: string;
  readonly predicate: Readonly<Record<string, unknown>>;
}

export type ParsedEnvelope =
  | {
      readonly kind: 'envelope';
      /** Read from `message`, and so only a claim until the signature is verified over it. */
      readonly statement: Statement;
      readonly message: Uint8Array;
      readonly signature: string;
    }
  | { readonly kind: 'malformed'; readonly reason: string };

function payloadOf({ subjects, predicateType, predicate }: Statement): Buffer {
  return Buffer.from(canonicalJson({ _type: statementType, subject: subjects, predicateType, predicate }));
}

/** DSSE signs the type together with the payload. Lengths are in bytes. */
function preAuthEncoding(payload: Buffer): Buffer {
  return Buffer.concat([
    Buffer.from(`DSSEv1 ${payloadType.length} ${payloadType} ${payload.length} `),
    payload,
  ]);
}

export function messageToSign(statement: Statement): Uint8Array {
  return preAuthEncoding(payloadOf(statement));
}

/** The text of a DSSE envelope. The signature is encoded too, so that no change of line ends can break it. */
export function formatEnvelope(statement: Statement, signature: string): string {
  const payload = payloadOf(statement).toString('base64');
  const signatures = [{ sig: Buffer.from(signature).toString('base64') }];
  return `${JSON.stringify({ payloadType, payload, signatures }, undefined, 2)}\n`;
}

/** Either alphabet, as DSSE asks. Node skips stray characters, so the bytes must encode back to the text. */
function decode(value: unknown): Buffer | undefined {
  if (typeof value !== 'string' || value === '') return undefined;
  const bytes = Buffer.from(value, 'base64');
  const urlSafe = value
    .replace(/={1,2}$/, '')
    .replaceAll('+', '-')
    .replaceAll('/', '_');
  return bytes.toString('base64url') === urlSafe ? bytes : undefined;
}

function isSubject(value: unknown): value is StatementSubject {
  if (!isObject(value) || !isObject(value.digest)) return false;
  const digests = Object.values(value.digest);
  const isHex = (digest: unknown): boolean => typeof digest === 'string' && /^[0-9a-f]+$/.test(digest);
  return ['string', 'undefined'].includes(typeof value.name) && digests.length > 0 && digests.every(isHex);
}

/** The statement, or what is wrong with it. */
function parseStatement(payload: Buffer): Statement | string {
  const { _type, subject, predicateType, predicate } = parseObject(payload.toString()) ?? {};
  if (_type !== statementType) return 'The payload is not an in-toto statement of version 1.';
  if (!Array.isArray(subject) || subject.length === 0 || !subject.every(isSubject))
    return 'The statement needs a "subject" list in which each entry has a digest in lowercase hex.';
  if (typeof predicateType !== 'string' || predicateType === '')
    return 'The statement has no "predicateType".';
  if (!isObject(predicate)) return 'The statement has no "predicate" object.';
  return { subjects: subject, predicateType, predicate };
}

/** Checks the form alone, and no signature. */
export function parseEnvelope(text: string): ParsedEnvelope {
  const malformed = (reason: string): ParsedEnvelope => ({ kind: 'malformed', reason });
  const envelope = parseObject(text);
  if (!envelope) return malformed('The file is not a JSON object.');
  if (envelope.payloadType !== payloadType) return malformed(`"payloadType" is not "${payloadType}".`);
  const payload = decode(envelope.payload);
  if (!payload) return malformed('"payload" is missing or is not base64.');

  const signatures: readonly unknown[] = Array.isArray(envelope.signatures) ? envelope.signatures : [];
  if (signatures.length !== 1) return malformed('"signatures" must list exactly one signature.');
  const signature = isObject(signatures[0]) && decode(signatures[0].sig);
  if (!signature) return malformed('"sig" is missing or is not base64.');

  const statement = parseStatement(payload);
  if (typeof statement === 'string') return malformed(statement);
  return { kind: 'envelope', statement, message: preAuthEncoding(payload), signature: signature.toString() };
}

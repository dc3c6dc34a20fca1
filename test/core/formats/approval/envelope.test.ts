import { expect, test } from 'vitest';
import {
  formatEnvelope,
  messageToSign,
  parseEnvelope,
} from '../../../../server/src/core/formats/approval/envelope';

const statement = {
  subjects: [{ name: 'change', digest: { sha256: 'ab' } }],
  predicateType: 'urn:example',
  predicate: { reason: '確認???>>>' },
};
const envelope = JSON.parse(formatEnvelope(statement, 'signed\n'));
const payload = Buffer.from(envelope.payload, 'base64');
const stating = change => ({
  payload: Buffer.from(JSON.stringify({ ...JSON.parse(payload), ...change })).toString('base64'),
});

test('the signed bytes give their lengths in bytes', () => {
  expect(messageToSign(statement).toString()).toBe(
    `DSSEv1 28 application/vnd.in-toto+json ${payload.length} ${payload}`,
  );
});

test.each(['base64', 'base64url'])('an envelope in %s gives back what was signed', encoding => {
  expect(
    parseEnvelope(JSON.stringify({ ...envelope, payload: payload.toString(encoding), unknown: 1 })),
  ).toEqual({
    kind: 'envelope',
    statement,
    message: messageToSign(statement),
    signature: 'signed\n',
  });
});

test.each([
  ['"payloadType"', { payloadType: 'text/plain' }],
  ['"payload"', { payload: `${envelope.payload} and more` }],
  ['exactly one', { signatures: [] }],
  ['"sig"', { signatures: [null] }],
  ['not an in-toto statement', stating({ _type: 'other' })],
  ['"subject"', stating({ subject: [{ digest: { sha256: 'AB' } }] })],
  ['"predicateType"', stating({ predicateType: 1 })],
  ['"predicate"', stating({ predicate: [] })],
])('a malformed envelope names its fault: %s', (reason, change) => {
  expect(parseEnvelope(JSON.stringify({ ...envelope, ...change })).reason).toContain(reason);
});

test.each(['', 'null', '[]', '{'])('%j is no envelope', text =>
  expect(parseEnvelope(text).kind).toBe('malformed'),
);

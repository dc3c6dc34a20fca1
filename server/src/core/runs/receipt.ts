import { createHmac, timingSafeEqual } from 'node:crypto';
import { canonicalJson, isCanonicalizable, isObject, parseObject } from '../base/stored-json';
import type { Receipt } from '../model/approval';

const version = 1;

export type ReceiptCheck =
  | { readonly kind: 'valid'; readonly claims: Record<string, unknown> }
  | {
      /** `newer-version` and `other-key` mean that it could not be checked, not that it is false. */
      readonly kind: 'malformed' | 'altered' | 'newer-version' | 'other-key';
      readonly message: string;
    };

function macOf(key: string, text: string): string {
  return createHmac('sha256', key).update(text).digest('hex');
}

function receiptKeyId(key: string): string {
  return macOf(key, 'sluice receipt key id').slice(0, 16);
}

export function issueReceipt<Claims extends object>(claims: Claims, key: string): Receipt<Claims> {
  const signed = { version, key_id: receiptKeyId(key), claims };
  return { ...signed, mac: macOf(key, canonicalJson(signed)) };
}

function isHex(value: unknown, length: number): value is string {
  return typeof value === 'string' && value.length === length && /^[0-9a-f]+$/.test(value);
}

export function verifyReceipt(text: string, key: string): ReceiptCheck {
  const { mac, ...signed } = parseObject(text) ?? {};
  if (typeof signed.version === 'number' && signed.version > version)
    return {
      kind: 'newer-version',
      message: `The receipt has format version ${signed.version}, and this Sluice reads version ${version}. Update Sluice.`,
    };
  const { key_id: keyId, claims } = signed;
  if (
    signed.version !== version ||
    !isHex(keyId, 16) ||
    !isHex(mac, 64) ||
    !isObject(claims) ||
    !isCanonicalizable(signed)
  )
    return {
      kind: 'malformed',
      message:
        'This is not a receipt, which is JSON with "version", "key_id", "claims" and "mac". Use the one that "sluice finish" gave.',
    };
  if (keyId !== receiptKeyId(key))
    return {
      kind: 'other-key',
      message: `The receipt was issued with key ${keyId}, and the key here is ${receiptKeyId(key)}. Set SLUICE_RECEIPT_KEY to the key that issued it.`,
    };
  return timingSafeEqual(Buffer.from(mac), Buffer.from(macOf(key, canonicalJson(signed))))
    ? { kind: 'valid', claims }
    : { kind: 'altered', message: 'The receipt was changed after it was issued. Ask for the original.' };
}

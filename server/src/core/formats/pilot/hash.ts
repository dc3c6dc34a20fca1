import { digestOf } from '../../base/digest';
import type { Node } from '../../model/syntax';
import { type PythonScalar, pythonScalar } from './yaml11';

/** SHA-256 of the whole document as Python writes it: compact JSON with sorted keys. `root` is as parsed. */
export function contractHash(text: string, root: Node): string {
  return digestOf(canonicalJson(text, root)).replace('sha256:', '');
}

function canonicalJson(text: string, node: Node): string {
  if (node.kind === 'array') return `[${node.items.map(item => canonicalJson(text, item)).join(',')}]`;
  if (node.kind === 'scalar') {
    const value = pythonScalar(text, node);
    return typeof value === 'string' ? JSON.stringify(value) : spell(value);
  }
  const members = [...new Map(node.properties.map(({ key, value }) => [pythonScalar(text, key), value]))]
    .sort(([left], [right]) => compareKeys(left, right))
    .map(([key, value]) => `${JSON.stringify(spell(key))}:${canonicalJson(text, value)}`);
  return `{${members.join(',')}}`;
}

/** Numbers by size, then text by code point, which is the order of its UTF-8 bytes. */
function compareKeys(left: PythonScalar, right: PythonScalar): number {
  if (typeof left === 'string' && typeof right === 'string')
    return Buffer.compare(Buffer.from(left), Buffer.from(right));
  return Number(typeof left === 'string') - Number(typeof right === 'string') || Number(left) - Number(right);
}

function spell(value: PythonScalar): string {
  if (typeof value !== 'number' || !Number.isFinite(value)) return String(value);
  if (Object.is(value, -0)) return '-0.0';
  const size = Math.abs(value);
  if (size !== 0 && (size < 1e-4 || size >= 1e16))
    return value.toExponential().replace(/(?<=e[-+])\d$/, '0$&');
  return Number.isInteger(value) ? `${value}.0` : String(value);
}

import type { Node, ScalarNode } from '../../model/syntax';

// AI Quality Pilot reads YAML 1.1 with PyYAML, in which the same unquoted characters can be another value.

/** Whole numbers are `bigint`, since Python tells 1 from 1.0. */
export type PythonScalar = string | bigint | number | boolean | null;

const truth = /^(?:yes|Yes|YES|true|True|TRUE|on|On|ON)$/;
const falsehood = /^(?:no|No|NO|false|False|FALSE|off|Off|OFF)$/;
const integer = /^[-+]?(?:0b_*[01][01_]*|0[0-7_]*|0x_*[\da-fA-F][\da-fA-F_]*|[1-9][\d_]*(?::[0-5]?\d)*)$/;
const float =
  /^(?:(?:[-+]?\d[\d_]*\.[\d_]*|\.\d[\d_]*)(?:[eE][-+]\d+)?|[-+]?\d[\d_]*(?::[0-5]?\d)+\.[\d_]*)$/;
/** Python refuses to print a longer number. */
const mostDigits = 4300;

function resolvePlain(written: string): PythonScalar | undefined {
  if (written.length > mostDigits) return undefined;
  if (truth.test(written) || falsehood.test(written)) return truth.test(written);
  if (/^[-+]?\.(?:inf|Inf|INF)$/.test(written)) return written.startsWith('-') ? -Infinity : Infinity;
  if (/^\.(?:nan|NaN|NAN)$/.test(written)) return NaN;
  const sign = written.startsWith('-') ? -1 : 1;
  // Colons separate digits in base 60.
  const parts = written.replace(/^[-+]|_/g, '').split(':');
  if (integer.test(written))
    return (
      BigInt(sign) *
      parts.reduce(
        (sum, part) => sum * 60n + BigInt(parts.length > 1 ? part : part.replace(/^0(?=\d)/, '0o')),
        0n,
      )
    );
  return float.test(written) ? sign * parts.reduce((sum, part) => sum * 60 + Number(part), 0) : undefined;
}

export function pythonScalar(text: string, { span, value }: ScalarNode): PythonScalar {
  const written = text.slice(span.start, span.end);
  if (value === null || /^["']/.test(written)) return value;
  if (/^[|>]/.test(written)) {
    // PyYAML does not supply the line end that a file's last line lacks.
    const endsFile = !text.includes('\n', span.end) && !text.includes('\r', span.end);
    return endsFile ? String(value).replace(/\n$/, '') : value;
  }
  if (/!!str\s+$/.test(text.slice(Math.max(span.start - 20, 0), span.start))) return value;
  return resolvePlain(written) ?? (typeof value === 'string' ? value : written);
}

/** The same tree, with the values that YAML 1.1 gives it. */
export function asYaml11(text: string, node: Node): Node {
  switch (node.kind) {
    case 'object':
      return {
        ...node,
        properties: node.properties.map(({ key, value }) => ({ key, value: asYaml11(text, value) })),
      };
    case 'array':
      return { ...node, items: node.items.map(item => asYaml11(text, item)) };
    case 'scalar': {
      const value = pythonScalar(text, node);
      return { ...node, value: typeof value === 'bigint' ? Number(value) : value };
    }
  }
}

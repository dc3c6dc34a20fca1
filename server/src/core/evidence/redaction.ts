import { remember } from '../base/collections';
import type { AssertionResult, CommandResult } from '../model/evidence';
import { maskSecrets } from '../secrets/mask';

const storedCharacters = 16_000;
/** Each assertion repeats the output, so it keeps less. */
const actualCharacters = 4000;
/** A shorter value, such as "1", would be masked all over the output. */
const shortestCredential = 4;

function cap(text: string, limit: number): string {
  if (text.length <= limit) return text;
  // Neither end may keep half of a surrogate pair.
  const head = text.slice(0, limit / 2).replace(/[\uD800-\uDBFF]$/, '');
  const tail = text.slice(-limit / 2).replace(/^[\uDC00-\uDFFF]/, '');
  return `${head}\n[The middle is cut.]\n${tail}`;
}

function maskAll(text: string, credentials: readonly string[]): Promise<string> {
  const values = credentials
    .map(value => value.replaceAll('\r\n', '\n').trim())
    .filter(value => value.length >= shortestCredential)
    .sort((left, right) => right.length - left.length);
  return maskSecrets(values.reduce((rest, value) => rest.replaceAll(value, '[REDACTED]'), text));
}

export async function redactText(
  text: string,
  credentials: readonly string[],
  limit: number,
): Promise<string> {
  return cap(await maskAll(text, credentials), limit);
}

/** A result that is fit to store. Masking comes first, since a cut could leave part of a secret unrecognised. */
export async function redact(result: CommandResult, credentials: readonly string[]): Promise<CommandResult> {
  const masked = new Map<string, Promise<string>>();
  const mask = (text: string): Promise<string> => remember(masked, text, () => maskAll(text, credentials));

  const redactAssertion = async (assertion: AssertionResult): Promise<AssertionResult> => {
    if (assertion.type !== 'stdout' && assertion.type !== 'stderr') return assertion;
    const { expected, actual } = assertion;
    return {
      ...assertion,
      expected: await mask(expected),
      actual: typeof actual === 'string' ? cap(await mask(actual), actualCharacters) : actual,
    };
  };
  const [stdout, stderr] = [await mask(result.stdout), await mask(result.stderr)];
  return {
    ...result,
    run: await mask(result.run),
    stdout: cap(stdout, storedCharacters),
    stderr: cap(stderr, storedCharacters),
    output_cut: result.output_cut || Math.max(stdout.length, stderr.length) > storedCharacters,
    assertions: await Promise.all(result.assertions.map(redactAssertion)),
  };
}

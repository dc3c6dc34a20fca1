import { Refusal } from '../core/base/refusal';

/** Node throws, and starts nothing, for text that the system cannot hand to a program. */
export function unusableArguments(program: string, error: unknown): Refusal | undefined {
  const { code = '' } = error as NodeJS.ErrnoException;
  const fault = ['E2BIG', 'ENAMETOOLONG'].includes(code)
    ? 'is too long for this system. Shorten it'
    : code === 'ERR_INVALID_ARG_VALUE'
      ? 'is empty or holds a NUL character. Correct it'
      : undefined;
  if (fault === undefined) return undefined;
  return new Refusal(
    'unusable_argument',
    `Cannot run ${program}: a name or argument ${fault} in the option or file that gives it.`,
  );
}

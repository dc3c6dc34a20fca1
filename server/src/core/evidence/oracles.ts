import { searches } from '../formats/pilot/python-regex';
import type { Assertion, CaseCommand } from '../model/case';
import type { AssertionResult, Blocked, CommandResult } from '../model/evidence';

/** What a command did. Its output is not masked, since a mask could change what an assertion finds. */
export interface Observed {
  readonly exitCode: number | null;
  readonly signal: string | null;
  readonly durationMs: number;
  readonly stdout: string;
  readonly stderr: string;
  readonly stdoutCut: boolean;
  readonly stderrCut: boolean;
  /** Why there is nothing to judge, if there is not. */
  readonly blocked: Blocked | null;
}

const outputCut: Blocked = {
  reason: 'output_cut',
  message: 'The command wrote too much to keep, so its output could not be checked.',
  next_step: 'Make it quieter, or filter its output in the command.',
};

/** How a POSIX shell says that it could not start a program. */
const shellRefusals: Partial<Record<number, Blocked>> = {
  126: {
    reason: 'executable_not_executable',
    message: 'The shell may not run a program that the command names.',
    next_step: 'Make it executable, or run it through its interpreter.',
  },
  127: {
    reason: 'executable_not_found',
    message: 'The shell did not find a program that the command names.',
    next_step: 'Install it, or correct the command.',
  },
};

const withLineFeeds = (text: string): string => text.replaceAll('\r\n', '\n');

/** The result holds the output as it was written. It must be masked before it is stored or shown. */
export function judge({ id, run, assertions }: CaseCommand, observed: Observed): CommandResult {
  const { exitCode } = observed;
  const isExpected = assertions.some(({ type, expected }) => type === 'exit_code' && expected === exitCode);
  const stopped = observed.blocked ?? (isExpected ? undefined : shellRefusals[exitCode ?? 0]);
  const seen = {
    ...observed,
    stdout: withLineFeeds(observed.stdout),
    stderr: withLineFeeds(observed.stderr),
  };
  const results = assertions.map(assertion =>
    stopped ? notEvaluated(assertion) : evaluate(assertion, seen),
  );
  const failed = results.some(({ status }) => status === 'FAIL');
  const undecided = !failed && results.some(({ status }) => status === 'NOT_EVALUATED');
  return {
    id,
    run,
    status: failed ? 'FAIL' : undecided ? 'BLOCK' : 'PASS',
    blocked: undecided ? (stopped ?? outputCut) : null,
    exit_code: exitCode,
    signal: observed.signal,
    duration_ms: observed.durationMs,
    stdout: seen.stdout,
    stderr: seen.stderr,
    output_cut: observed.stdoutCut || observed.stderrCut,
    assertions: results,
  };
}

function notEvaluated(assertion: Assertion): AssertionResult {
  return { ...assertion, status: 'NOT_EVALUATED', actual: null };
}

function evaluate(assertion: Assertion, observed: Observed): AssertionResult {
  const result = (actual: AssertionResult['actual'], holds: boolean): AssertionResult => ({
    ...assertion,
    status: holds ? 'PASS' : 'FAIL',
    actual,
  });
  switch (assertion.type) {
    case 'exit_code':
      return result(observed.exitCode, observed.exitCode === assertion.expected);
    case 'duration_ms': {
      const spare = assertion.expected - observed.durationMs;
      return result(observed.durationMs, assertion.operator === 'less_than' ? spare > 0 : spare >= 0);
    }
    case 'stdout':
    case 'stderr': {
      if (observed[`${assertion.type}Cut`]) return notEvaluated(assertion);
      const { operator, expected, type } = assertion;
      const text = observed[type];
      if (operator === 'regex') return result(text, searches(expected, text));
      return result(text, operator === 'equals' ? text === expected : text.includes(expected));
    }
  }
}

import { stripVTControlCharacters } from 'node:util';
import { listed } from '../core/base/wording';
import { describeFault } from '../core/evidence/freshness';
import type { EvidenceRecorded } from '../core/model/event';
import type { AssertionResult, CaseResult, CommandResult } from '../core/model/evidence';
import type { CheckMessage, CheckOutcome } from './messages/checks';

export function outcomeOfEvidence({ key, result, edited_meanwhile }: EvidenceRecorded): CheckOutcome {
  return {
    key,
    ...verdictOf(result, edited_meanwhile),
    output: inert(result.commands.map(transcriptOf).join('')),
    duration_ms: result.duration_ms,
  };
}

export function outcomeOfObstacle(key: string, obstacle: string): CheckOutcome {
  return { key, ...saying('errored', `It did not run. ${obstacle}`), output: '', duration_ms: 0 };
}

type CheckResult = Pick<CheckOutcome, 'state' | 'messages'>;

const saying = (state: CheckResult['state'], text: string): CheckResult => ({
  state,
  messages: [{ text: inert(text) }],
});

function verdictOf(result: CaseResult, edited: readonly string[] | undefined): CheckResult {
  if (result.status === 'BLOCK') return saying('errored', `BLOCK: ${describeFault(result)}`);
  if (result.status === 'FAIL') {
    const messages = result.commands.flatMap(command =>
      command.assertions.filter(({ status }) => status === 'FAIL').map(failed => mismatchOf(command, failed)),
    );
    const counted = result.tests?.failed ? [{ text: inert(describeFault(result)) }] : [];
    return { state: 'failed', messages: [...counted, ...messages] };
  }
  if (edited) return saying('skipped', `Not evidence: ${listed(edited)} changed while it ran. Run it again.`);
  if (result.truth_status === 'PASS') return { state: 'passed', messages: [] };
  return saying(
    'skipped',
    result.oracle_strength === 'semantic'
      ? 'HOLD: it is marked as a probe, so its pass is not evidence.'
      : 'HOLD: an exit code alone proves little. Assert on the output of each command.',
  );
}

const demands: Readonly<Record<AssertionResult['operator'], string>> = {
  equals: 'is not as expected',
  contains: 'does not contain the expected text',
  regex: 'does not match the expected pattern',
  less_than: 'is not under the limit',
  less_than_or_equal: 'is over the limit',
};

function mismatchOf(
  command: CommandResult,
  { type, operator, expected, actual }: AssertionResult,
): CheckMessage {
  const subject = { exit_code: 'exit code', duration_ms: 'time', stdout: 'stdout', stderr: 'stderr' }[type];
  return {
    text: inert(`The ${subject} of ${command.id} ${demands[operator]}.`),
    // Here an escape may be the very difference, so it is shown and not removed.
    comparison: { expected: spelt(String(expected)), actual: spelt(String(actual ?? command.signal)) },
  };
}

function transcriptOf({ run, stdout, stderr, output_cut }: CommandResult): string {
  return [`$ ${run}`, stdout, stderr, output_cut ? '[The output was cut.]' : '']
    .filter(text => text !== '')
    .map(text => (text.endsWith('\n') ? text : `${text}\n`))
    .join('');
}

/** An editor shows test output in a terminal, which would obey what a command printed. */
function inert(text: string): string {
  return spelt(stripVTControlCharacters(text).replace(/\r\n?/g, '\n'));
}

function spelt(text: string): string {
  return text.replace(
    /(?![\n\t])[\p{Cc}\u202A-\u202E\u2066-\u2069]/gu,
    character => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

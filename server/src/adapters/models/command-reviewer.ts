import { parse } from 'node:path';
import type { ProcessResult, Processes } from '../../app/ports/processes';
import type { ModelReply, Reviewer, ReviewerFailure } from '../../app/ports/reviewer';
import { limits, megabytes } from '../../core/base/limits';
import type { CommandSettings } from '../../core/review/reviewer-settings';
import { reviewingVariable } from '../../core/setup/stop-hook';
import { maskSecrets } from '../../core/secrets/mask';

export interface CommandOptions {
  /** Where a command runs. By default, where Sluice does. */
  readonly cwd?: string;
  readonly timeoutMs?: number;
}

export function commandReviewer(
  { argv, maxInputTokens }: CommandSettings,
  processes: Processes,
  { cwd = process.cwd(), timeoutMs = 15 * 60_000 }: CommandOptions,
): Reviewer {
  const [program = ''] = argv;
  const maxOutputBytes = limits.replyBytes;
  return {
    name: parse(program).name,
    model: undefined,
    command: argv,
    maxInputTokens,
    async complete(input, signal) {
      // On Windows an npm shim looks for "node" in the current folder first, and the change could supply one.
      const env = { [reviewingVariable]: '1', NoDefaultCurrentDirectoryInExePath: '1' };
      const result = await processes.run({ argv, cwd, env, input, signal, timeoutMs, maxOutputBytes });
      const reply = await completionOf(program, result);
      return reply.kind === 'failed' && 'stdout' in result ? { ...reply, partial: result.stdout } : reply;
    },
  };
}

async function completionOf(program: string, result: ProcessResult): Promise<ModelReply> {
  const failed = (what: string, failure: ReviewerFailure = 'command-failed'): ModelReply => ({
    kind: 'failed',
    failure,
    message: `The reviewer command ${program} ${what}`,
  });
  switch (result.kind) {
    case 'not-found':
      return failed('was not found. Install it, or give its full path.');
    case 'not-executable':
      return failed('is not executable. Make it so, or put its interpreter first.');
    case 'killed':
      return failed(`was ended by ${result.signal}. Run the review again.`);
    case 'timed-out':
      return failed('ran out of time. Check that it reads stdin and asks no questions.', 'timed-out');
    case 'exited': {
      if (result.code !== 0) {
        // Masked before it is shortened, since half of a secret is not recognised.
        const said = (await maskSecrets(result.stderr.trim() || result.stdout.trim())).slice(-1000);
        return failed(`exited with ${result.code}. Fix what it reports, then review again.\n${said}`.trim());
      }
      return result.stdoutCut
        ? failed(`printed over ${megabytes(limits.replyBytes)}. Have it print only its report.`, 'truncated')
        : { kind: 'replied', text: result.stdout, usage: {} };
    }
  }
}

import { type Command, type CommanderError, Option } from 'commander';
import type { InitReport, InitRequest } from '../../app/setup/init';
import { Refusal } from '../../core/base/refusal';
import { forges } from '../../core/setup/ci/jobs';
import { formatOption } from '../options';
import type { Session } from '../session';
import { type Style, plain } from '../text/style';
import { table } from '../text/table';

export function addInit(program: Command, session: Session): void {
  program
    .command('init')
    .description('write a config and packs to edit; never overwrites')
    .option('--full', 'copy the built-in packs whole, where otherwise small packs extend them')
    .option('--base <ref>', 'the branch that changes merge into (found from the remote by default)')
    .option('--signer [key]', "let an SSH key sign approvals (git's user.signingkey by default)")
    .addOption(
      new Option('--workflow [forge]', 'write a CI workflow that reviews, comments and decides')
        .choices(forges)
        .preset('github'),
    )
    .addOption(
      forWorkflow('--sluice-package <spec>', 'where the workflow installs Sluice from, such as a git URL'),
    )
    .addOption(forWorkflow('--model <provider/name>', "the workflow's reviewer"))
    .addOption(forWorkflow('--base-url <url>', "that model's endpoint"))
    .option('--agent', 'write an agent skill and a stop hook for Claude Code')
    .option('--evals', 'write a starter set of eval cases')
    .addOption(formatOption())
    .exitOverride(withholdPrivateKey)
    .action(async (options: InitRequest) => {
      const { init } = await import('../../app/setup/init');
      const signer = typeof options.signer === 'string' ? session.resolveKey(options.signer) : options.signer;
      session.present(await init(await session.workspace(), { ...options, signer }), initText);
    });
}

const forWorkflow = (flags: string, description: string): Option =>
  new Option(flags, description).implies({ workflow: 'github' });

/** A pasted private key starts with dashes, so it would be printed back as an unknown option. */
function withholdPrivateKey(error: CommanderError): never {
  if (!error.message.includes('PRIVATE KEY')) throw error;
  throw new Refusal('usage', "That is a private key. Give --signer the path of the key's .pub file.");
}

function initText({ created, extended, kept, next_steps }: InitReport, style: Style): string[] {
  const rows = [
    ...created.map(path => [style.green('created'), plain(path)]),
    ...extended.map(path => [style.green('extended'), plain(path)]),
    ...kept.map(path => [style.dim('kept'), plain(path)]),
  ];
  return [
    ...table(rows, ''),
    '',
    rows.length > kept.length
      ? 'Edit them, see the effect with "sluice preview", and commit them.'
      : 'Everything was there already.',
    ...next_steps,
  ];
}

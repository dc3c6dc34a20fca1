import { Command, CommanderError } from 'commander';
import type { Host } from '../app/workspace/host';
import { asRefusal } from '../core/base/system-errors';
import { version } from '../generated/embedded';
import { addHelp } from './help';
import { type ExitCode, Session, exitCodes } from './session';
import { plainLines, styleFor } from './text/style';

type AddCommand = (program: Command, session: Session) => void;

/** Each command by its name, under the headings of `help --all`. */
export type CommandGroups = Readonly<Record<string, Readonly<Record<string, AddCommand>>>>;

/** Declaring every command's options is a large part of start-up, so a known `wanted` one is declared alone. */
export function createProgram(session: Session, groups: CommandGroups, wanted = ''): Command {
  const program = new Command('sluice')
    .description('Check, preview and approve the review of a change.')
    .version(version)
    .option('-C <dir>', 'run as if started in <dir>', (dir: string, earlier?: string[]) => [
      ...(earlier ?? []),
      dir,
    ])
    .helpCommand(false)
    .configureHelp({ subcommandTerm: command => command.name() })
    .exitOverride()
    .configureOutput({ outputError: () => undefined })
    .hook('preAction', async (_, command) => {
      // A parent that has --format, as `publish` does, reads it wherever it stands.
      session.format = command.optsWithGlobals<{ format?: string }>().format;
      for (const directory of program.opts<{ C?: string[] }>().C ?? [])
        await session.changeDirectory(directory);
    });
  const isKnown = Object.values(groups).some(commands => Object.hasOwn(commands, wanted));
  for (const [heading, commands] of Object.entries(groups)) {
    program.commandsGroup(heading);
    for (const [name, add] of Object.entries(commands))
      if (!isKnown || name === wanted) add(program, session);
  }
  if (!isKnown) addHelp(program);
  return program;
}

export async function runCli(host: Host, groups: CommandGroups, args: readonly string[]): Promise<ExitCode> {
  const session = new Session(host);
  try {
    await createProgram(session, groups, args[0]).parseAsync(args, { from: 'user' });
    return session.exitCode;
  } catch (error) {
    if (error instanceof CommanderError && error.exitCode === 0) return exitCodes.fine;
    if (error instanceof CommanderError && error.code === 'commander.help') return exitCodes.unchecked;
    const { code, message } = explain(error);
    // Bad usage stops before options are parsed, and a program that asked for JSON still needs JSON.
    if (/(^| )--format[= ]json( |$)/.test(args.join(' '))) session.printJson({ error: { code, message } });
    else process.stderr.write(`${styleFor(process.stderr).red('sluice:')} ${plainLines(message)}\n`);
    return session.failureCode;
  }
}

function explain(error: unknown): { code: string; message: string } {
  const refusal = asRefusal(error);
  if (refusal) return refusal;
  if (error instanceof CommanderError) {
    return {
      code: 'usage',
      message: `${error.message.replace(/^error: /, '')}\nAdd --help to see what the command takes.`,
    };
  }
  const detail =
    error instanceof Error
      ? ((process.env.SLUICE_DEBUG ? error.stack : undefined) ?? error.message)
      : String(error);
  return {
    code: 'internal_error',
    message: `${detail}\nThis is a fault in Sluice. Run it again with SLUICE_DEBUG=1, and report the output.`,
  };
}

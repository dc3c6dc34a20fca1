import { Command, CommanderError } from 'commander';
import type { Host } from '../app/ports/host';
import { Refusal } from '../core/refusal';
import { version } from '../generated/embedded';
import { addApprove, addReject, addRevoke } from './commands/approve';
import { addBacktest } from './commands/backtest';
import { addBrief } from './commands/brief';
import { addCases } from './commands/cases';
import { addCheck } from './commands/check';
import { addDemo } from './commands/demo';
import { addDoctor } from './commands/doctor';
import { addEval } from './commands/eval';
import { addExplain } from './commands/explain';
import { addFindings } from './commands/findings';
import { addFinish, addReceipt } from './commands/finish';
import { addGate } from './commands/gate';
import { addHeartbeat } from './commands/heartbeat';
import { addHook } from './commands/hook';
import { addInit } from './commands/init';
import { addIssues } from './commands/issues';
import { addLessons } from './commands/lessons';
import { addLsp } from './commands/lsp';
import { addMcp } from './commands/mcp';
import { addPlan, addTestDesign } from './commands/plan';
import { addPrecedent } from './commands/precedent';
import { addPreview } from './commands/preview';
import { addPublish } from './commands/publish';
import { addReport } from './commands/report';
import { addReview, addVerify } from './commands/review';
import { addRun } from './commands/run';
import { addStats } from './commands/stats';
import { addTrace } from './commands/trace';
import { addHelp } from './help';
import { type ExitCode, Session, exitCodes } from './session';
import { plainLines, styleFor } from './text/style';

type AddCommand = (program: Command, session: Session) => void;

const groups: Readonly<Record<string, Readonly<Record<string, AddCommand>>>> = {
  'Rules:': { check: addCheck, preview: addPreview, explain: addExplain, backtest: addBacktest },
  'Review:': { review: addReview, verify: addVerify, findings: addFindings, cases: addCases, run: addRun },
  'For agents:': { brief: addBrief, plan: addPlan, 'test-design': addTestDesign, mcp: addMcp },
  'Approval:': {
    gate: addGate,
    approve: addApprove,
    reject: addReject,
    revoke: addRevoke,
    finish: addFinish,
    receipt: addReceipt,
  },
  'Trackers:': { issues: addIssues, publish: addPublish, heartbeat: addHeartbeat },
  'Learning:': {
    precedent: addPrecedent,
    eval: addEval,
    lessons: addLessons,
    stats: addStats,
    report: addReport,
    trace: addTrace,
  },
  'Set-up:': { init: addInit, hook: addHook, doctor: addDoctor, demo: addDemo, lsp: addLsp },
};

/** Declaring every command's options is a large part of start-up, so a known `wanted` one is declared alone. */
export function createProgram(session: Session, wanted = ''): Command {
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
    .hook('preAction', async () => {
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

export async function runCli(host: Host, args: readonly string[]): Promise<ExitCode> {
  const session = new Session(host);
  try {
    await createProgram(session, args[0]).parseAsync(args, { from: 'user' });
    return session.exitCode;
  } catch (error) {
    if (error instanceof CommanderError && error.exitCode === 0) return exitCodes.fine;
    if (error instanceof CommanderError && error.code === 'commander.help') return exitCodes.unchecked;
    const { code, message } = explain(error);
    // Bad usage stops before options are parsed, and a program that asked for JSON still needs JSON.
    if (/(^| )--format[= ]json( |$)/.test(args.join(' '))) session.printJson({ error: { code, message } });
    else process.stderr.write(`${styleFor(process.stderr).red('sluice:')} ${plainLines(message)}\n`);
    return exitCodes.unchecked;
  }
}

function explain(error: unknown): { code: string; message: string } {
  if (error instanceof Refusal) return error;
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

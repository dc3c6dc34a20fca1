import { basename } from 'node:path';
import { type Command, Option } from 'commander';
import type { RunDetails } from '../app/runs/start-run';
import { limits } from '../core/base/limits';
import type { TrackerFlags } from '../core/model/tracker';
import { wholeNumber } from './options';
import type { Session } from './session';
import { trackerOf, withTracker } from './tracker-options';

export interface RunDetailOptions extends TrackerFlags {
  readonly issue?: number;
  readonly requirement?: string;
  readonly writerModel?: string;
}

export function withRequirement(command: Command): Command {
  return withTracker(
    command
      .option('--requirement <file>', 'the requirement or specification that the change is meant to meet')
      .addOption(
        new Option('--issue <number>', 'take the requirement from this issue of the tracker')
          .argParser(wholeNumber)
          .conflicts('requirement'),
      ),
  );
}

export function withRunDetails(command: Command): Command {
  return withRequirement(command).option('--writer-model <name>', 'the model that wrote the change');
}

export async function runDetailsOf(session: Session, options: RunDetailOptions): Promise<RunDetails> {
  return { writerModel: options.writerModel, requirement: await requirementOf(session, options) };
}

export async function requirementOf(
  session: Session,
  options: RunDetailOptions,
): Promise<RunDetails['requirement']> {
  const { requirement, issue } = options;
  if (requirement !== undefined)
    return {
      name: basename(requirement),
      text: await session.readInput(requirement, limits.criteriaFileBytes),
    };
  if (issue === undefined) return undefined;
  const trackers = await session.host.trackers();
  return session.cancellable(async signal =>
    trackers.requirement(await session.workspace(), issue, await trackerOf(session, options, signal)),
  );
}

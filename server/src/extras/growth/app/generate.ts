import { posix } from 'node:path';
import type { Workspace } from '../../../app/workspace/workspace';
import { type Found, type LeftOut, commandKey } from '../core/candidate';
import { type Choice, choose, commandsIn } from '../core/choose';
import type { DraftCase } from '../core/draft';
import type { GrowthState } from '../core/state';
import { type DraftReport, casesFolder, criteriaNotice, reportDraft, writeDraft } from './draft-files';
import { findEntryPoints, findGrowth, findInIssue } from './signals';
import { readState, withState } from './state-store';

export type Mode = { readonly mode: 'init' | 'growing' } | { readonly mode: 'issue'; readonly issue: number };

export type GenerateRequest = Mode & {
  /** The most drafts to write. */
  readonly count: number;
  readonly dryRun: boolean;
};

export interface GenerateReport {
  readonly mode: Mode['mode'];
  readonly dry_run: boolean;
  readonly drafts: readonly DraftReport[];
  readonly left_out: readonly LeftOut[];
  /** How many more there would be with no count. */
  readonly deferred: number;
  readonly notice: string | null;
}

/** Writes drafts. It runs nothing, uses no network and replaces no file. */
export async function generateCases(workspace: Workspace, request: GenerateRequest): Promise<GenerateReport> {
  const { drafts, leftOut, deferred } = request.dryRun
    ? await plan(workspace, request, await readState(workspace))
    : await withState(workspace, async (state, save) => {
        // Whoever held the state before may have added cases.
        const fresh = workspace.reopen();
        const choice = await plan(fresh, request, state);
        const written: DraftCase[] = [];
        for (const draft of choice.drafts) if (await writeDraft(fresh.files, draft)) written.push(draft);
        await save(nextState(state, request, choice, await fresh.view.head()));
        return { ...choice, drafts: written };
      });
  return {
    mode: request.mode,
    dry_run: request.dryRun,
    drafts: drafts.map(reportDraft),
    left_out: leftOut,
    deferred,
    notice: drafts.length > 0 ? criteriaNotice : null,
  };
}

async function plan(workspace: Workspace, request: GenerateRequest, state: GrowthState): Promise<Choice> {
  const folder = await casesFolder(workspace);
  const { files, cases } = await workspace.criteria();
  const names = await workspace.files.names(folder);
  const inCases = commandsIn(files.filter(({ kind }) => kind === 'cases')).map(commandKey);
  const taken = [...cases.map(({ id }) => id), ...names.map(name => posix.parse(name).name)];
  const from = (found: readonly Found[], known: readonly string[]): Promise<Choice> =>
    choose(found, { folder, known, taken, count: request.count });

  // Only growth goes by what was deleted, so asking by name is the way to get a draft back.
  switch (request.mode) {
    case 'init':
      return from(await findEntryPoints(workspace.source), inCases);
    case 'growing':
      return from(await findGrowth(workspace, state.grown_to), [...inCases, ...state.commands]);
    case 'issue':
      return from(await findInIssue(workspace, request.issue), []);
  }
}

function nextState(
  state: GrowthState,
  { mode }: Mode,
  choice: Choice,
  head: string | undefined,
): GrowthState {
  const drafted = choice.drafts.flatMap(({ contract }) =>
    contract.commands.map(({ run }) => commandKey(run)),
  );
  // Commits whose drafts the count cut off must be read again.
  const isGrown =
    choice.deferred === 0 && (mode === 'growing' || (mode === 'init' && state.grown_to === null));
  return {
    ...state,
    grown_to: isGrown ? (head ?? null) : state.grown_to,
    commands: [...new Set([...state.commands, ...drafted])].sort(),
  };
}

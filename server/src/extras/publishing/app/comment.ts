import type { Assessment } from '../../../app/gate/assess';
import { type GateRequest, assessChange } from '../../../app/gate/gate';
import type { Workspace } from '../../../app/workspace/workspace';
import { paragraphs } from '../../../core/base/markdown';
import { Refusal, ifRefused } from '../../../core/base/refusal';
import type { Decision } from '../../../core/gate/reasons';
import type { TrackerSettings } from '../../../core/model/tracker';
import { openWriteLedger } from '../adapters/write-ledger';
import { entriesFor } from '../core/ledger';
import type { Material } from '../core/material';
import { type Obstacle, obstacleOn, obstacles } from '../core/obstacles';
import { anonymised, withoutLeaks } from '../core/privacy';
import { summaryText } from '../core/summary-posts';
import { Writer } from '../core/writer';
import { gatherMaterial, isWholeBranch } from './material';
import type { WriteReport } from './prepare';
import { PullRequestPoster } from './pull-request-poster';

export interface CommentRequest extends GateRequest {
  readonly pullRequest: number;
  readonly settings: TrackerSettings | undefined;
  /** The file to add the summary to. */
  readonly jobSummary?: string | undefined;
  /** Reads the forge and writes nothing to it, so it needs no opt-in. */
  readonly dryRun?: boolean | undefined;
  readonly signal: AbortSignal;
}

export interface CommentReport {
  /** The gate's. */
  readonly decision: Decision;
  readonly run_id: string | null;
  readonly outcome: 'sent' | 'up_to_date' | 'dry_run' | 'not_sent' | 'incomplete';
  /** Why nothing was posted, or not everything. */
  readonly reasons: readonly Obstacle[];
  readonly writes: readonly WriteReport[];
  /** As Markdown. */
  readonly summary: string;
}

type Delivery = Pick<CommentReport, 'reasons' | 'writes'> & { readonly summary?: string | undefined };

/** Brings a pull request's comments up to date with the gate's view of the change. */
export async function comment(workspace: Workspace, request: CommentRequest): Promise<CommentReport> {
  const { settings, jobSummary, dryRun } = request;
  const tell = async (...parts: readonly string[]): Promise<void> => {
    if (jobSummary !== undefined) await workspace.host.disk.append(jobSummary, `\n${paragraphs(...parts)}\n`);
  };
  const assessment = await assessChange(workspace, request).catch(async (error: unknown) => {
    const writer = new Writer('github');
    if (error instanceof Refusal)
      await tell(writer.heading('Sluice: could not be checked'), writer.text(error.message));
    throw error;
  });
  const around = { snapshot: undefined, isDraftPullRequest: false, token: settings?.token };
  const material = await gatherMaterial(assessment, around);
  const { machine } = material;
  // Every forge shows Markdown, and so does a job's page.
  const writer = new Writer('github', text => anonymised(text, machine));

  const { reasons, writes, ...delivery } = await deliver(assessment, request, material, writer).catch(
    ifRefused((refusal): Delivery => ({ reasons: [obstacleOf(refusal)], writes: [] })),
  );
  const summary = delivery.summary ?? (await withoutLeaks(summaryText(material, writer), machine));
  const hasWritten = writes.some(({ state }) => state === 'sent' || state === 'unknown');
  const lead = hasWritten ? 'Not all of this is on the pull request.' : 'This is not on the pull request.';
  const notes = reasons.map(
    ({ message, next_step }) => `> **${lead}** ${writer.text(`${message} ${next_step}`)}`,
  );
  await tell(summary, ...notes);

  const done = dryRun ? 'dry_run' : hasWritten ? 'sent' : 'up_to_date';
  return {
    decision: assessment.verdict.decision,
    run_id: assessment.facts.runId ?? null,
    outcome: reasons.length === 0 ? done : hasWritten ? 'incomplete' : 'not_sent',
    ...{ reasons, writes, summary },
  };
}

function obstacleOf({ code, message }: Refusal): Obstacle {
  if (code === obstacles.readOnly.code) return obstacles.readOnly;
  return { code, message, next_step: 'Then run the job again. What is there is not posted twice.' };
}

const usualCap = 10;

async function deliver(
  assessment: Assessment,
  request: CommentRequest,
  material: Material,
  writer: Writer,
): Promise<Delivery> {
  const { target } = assessment;
  const { host, repository } = target.workspace;
  const { settings, pullRequest: number, dryRun, signal } = request;
  const { comments, max_comments = usualCap } = target.selection.criteria.config.publish ?? {};
  const held = (obstacle: Obstacle): Delivery => ({ reasons: [obstacle], writes: [] });
  if (comments !== true && !dryRun) return held(obstacles.notOptedIn);
  if (settings?.token === undefined) return held(obstacles.noToken);
  const tracker = await host.tracker(settings, signal);
  const { forge } = tracker;
  if (!forge) return held(obstacles.noForge);

  const obstacleNow = async (): Promise<Obstacle | undefined> => {
    const pull = await forge.pullRequest(number);
    return obstacleOn(number, pull, {
      commit: material.commit,
      isWholeBranch: await isWholeBranch(target, pull?.base),
    });
  };
  const ledger = openWriteLedger(repository);
  const destination = { tracker: settings.kind, url: settings.url, project: settings.project };
  return ledger.exclusively(async append => {
    const first = await obstacleNow();
    if (first) return held(first);
    const poster = new PullRequestPoster({
      ...{ assessment, material, writer, forge, number, destination, append, dryRun, signal },
      me: await tracker.whoAmI(),
      ledger: entriesFor(await ledger.read(), destination),
    });
    const reasons: Obstacle[] = [];
    const note = ifRefused(refusal => void reasons.push(obstacleOf(refusal)));
    await poster.postInline(max_comments).catch(note);
    // The summary holds whatever could not go inline. It must not replace that of a push made meanwhile.
    if (!reasons.includes(obstacles.readOnly))
      await obstacleNow()
        .then(async moved => (moved ? void reasons.push(moved) : poster.postSummary()))
        .catch(note);
    return { reasons, writes: poster.writes, summary: poster.summary };
  });
}

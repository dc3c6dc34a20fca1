import type { Assessment } from '../../../app/gate/assess';
import type { Forge } from '../../../app/ports/tracker';
import { digestOf } from '../../../core/base/digest';
import { Refusal } from '../../../core/base/refusal';
import { count } from '../../../core/base/wording';
import type { FindingReport } from '../../../core/findings/finding-report';
import { keyOf } from '../core/finding-marker';
import type { CommentLink } from '../core/finding-posts';
import { inlinePlace } from '../core/inline-place';
import type { LedgerEntry } from '../core/ledger';
import { sealed } from '../core/marker';
import type { Material } from '../core/material';
import { withoutLeaks } from '../core/privacy';
import { type Destination, type Write, nameOf, textsOf } from '../core/publication';
import { summaryText } from '../core/summary-posts';
import { type Thread, type ThreadPlan, type ThreadUpdate, planThreads, threadsAmong } from '../core/threads';
import { settlingMinutes, unsettled } from '../core/write-gate';
import { amongPosts } from '../core/write-state';
import type { Writer } from '../core/writer';
import { sourcesOf } from './material';
import { pastOf } from './past';
import { postComment, postReview, recorded } from './posting';
import type { WriteReport } from './prepare';
import type { Append } from './write-ledger';

interface Posting {
  readonly assessment: Assessment;
  readonly material: Material;
  readonly writer: Writer;
  readonly forge: Forge;
  readonly me: string;
  readonly number: number;
  readonly destination: Destination;
  readonly ledger: readonly LedgerEntry[];
  readonly append: Append;
  readonly dryRun: boolean | undefined;
  readonly signal: AbortSignal;
}

/**
 * Makes the writes of one `sluice comment`. Each is planned from what the forge holds, so a run that stopped
 * anywhere is finished by the next, from any clone. A write that fails throws its `Refusal`.
 */
export class PullRequestPoster {
  readonly writes: WriteReport[] = [];
  summary: string | undefined;
  readonly #posting: Posting;
  /** Known once every inline write is made. */
  #inline: { readonly threads: readonly Thread[]; readonly refused: readonly FindingReport[] } | undefined;

  constructor(posting: Posting) {
    this.#posting = posting;
  }

  async postInline(cap: number): Promise<void> {
    const { assessment, material, writer, forge, me, number, dryRun } = this.#posting;
    const read = async (): Promise<Thread[]> => threadsAmong(await forge.reviewComments(number), me);
    const threads = await read();
    const commented = await sourcesOf(
      assessment.target,
      threads.map(({ comment }) => comment.path),
    );
    const { updates, fresh } = planThreads(threads, pastOf(assessment), cap, {
      writer,
      material: { ...material, sources: new Map([...material.sources, ...commented]) },
      suggestionInfo: lines => forge.suggestionInfo(lines),
    });
    // Whether a finding was replaced shows only while its successor has no comment, so these come first.
    for (const update of updates) await this.#update(update);
    const refused = await this.#review(fresh);
    if (!dryRun) this.#inline = { threads: this.writes.length > 0 ? await read() : threads, refused };
  }

  async #update({ comment, state, body: whole, resolved }: ThreadUpdate): Promise<void> {
    const { material, forge, number } = this.#posting;
    const body = await withoutLeaks(whole, material.machine);
    if (body === comment.body.replaceAll('\r\n', '\n').trim()) return;
    const name = `Comment on ${comment.path}, now ${state}`;
    await this.#write(
      { key: `comment-${comment.id}`, kind: 'review', name, state: 'to_update' },
      body,
      async () => {
        // The edit comes last, since its marker says that both are done.
        if (resolved !== undefined && resolved !== comment.resolved)
          await forge.setResolved(number, comment, resolved);
        await forge.editReviewComment(number, comment, body);
        return comment.url;
      },
    );
  }

  /** Gives the findings whose place the forge refused. */
  async #review(fresh: ThreadPlan['fresh']): Promise<FindingReport[]> {
    const { material, writer, forge, number } = this.#posting;
    const { commit, machine } = material;
    if (fresh.length === 0 || commit === null) return [];
    const comments = await Promise.all(
      fresh.map(async ({ comment }) => ({ ...comment, body: await withoutLeaks(comment.body, machine) })),
    );
    // It has no text of its own, so that nothing is posted when every comment is refused.
    const review = { kind: 'review', pull_request: number, commit, body: '', comments } as const;
    const write = sealed(review, writer);
    this.#refuseInDoubt(write);
    const refused = new Set<number>();
    const name = `Review with ${count(comments.length, 'comment')}`;
    await this.#write(
      { key: write.key, kind: 'review', name, state: 'to_create' },
      JSON.stringify(textsOf(write)),
      async () => {
        const posted = await postReview(forge, review);
        for (const { index } of posted.refused) refused.add(index);
        if (refused.size < comments.length) return posted.url;
        throw new Refusal(
          'tracker_rejected',
          'The forge takes no comment on these lines, so they are in the summary.',
        );
      },
    ).catch((error: unknown) => {
      if (refused.size < comments.length) throw error;
    });
    return fresh.filter((_, index) => refused.has(index)).map(({ finding }) => finding);
  }

  async postSummary(): Promise<void> {
    const { material, writer, forge, me, number } = this.#posting;
    const inline = this.#inline && {
      linkTo: (finding: FindingReport) => this.#linkTo(finding),
      fixed: this.#inline.threads.filter(({ marker }) => marker.state === 'fixed').length,
    };
    this.summary = await withoutLeaks(summaryText(material, writer, inline), material.machine);
    const write = sealed(
      { kind: 'summary', pull_request: number, commit: material.commit, body: this.summary },
      writer,
    );
    // Another account's summary is passed over, or anyone could stop this one by pasting a marker.
    const own = (await forge.comments(number)).filter(({ author }) => author === me);
    const existing = amongPosts(write, own, me);
    if (existing.kind === 'present') return;
    if (existing.kind === 'absent') this.#refuseInDoubt(write);
    const state = existing.kind === 'absent' ? 'to_create' : 'to_update';
    await this.#write({ key: write.key, kind: 'summary', name: nameOf(write), state }, write.body, () =>
      postComment(forge, number, write.body, existing),
    );
  }

  #linkTo(finding: FindingReport): CommentLink {
    const thread = this.#inline?.threads.findLast(({ marker }) => marker.key === keyOf(finding.fingerprint));
    if (thread) return { url: thread.comment.url };
    if (this.#inline?.refused.includes(finding)) return 'refused by the forge';
    return inlinePlace(finding, this.#posting.material.sources) ? 'past the cap' : 'outside the diff';
  }

  #refuseInDoubt(write: Write): void {
    const { ledger, assessment } = this.#posting;
    const last = unsettled(write, ledger, assessment.target.workspace.host.now());
    if (!last || last.state === 'sent') return;
    const message = `${nameOf(write)}: It was sent off at ${last.time}, and may yet appear. Wait ${settlingMinutes} minutes.`;
    throw new Refusal('write_in_doubt', message);
  }

  async #write(
    planned: Omit<WriteReport, 'url' | 'error'>,
    text: string,
    send: () => Promise<string | null>,
  ): Promise<void> {
    const { assessment, destination, number, append, dryRun, signal } = this.#posting;
    if (dryRun) return void this.writes.push({ ...planned, url: null, error: null });
    signal.throwIfAborted();
    const { failure, ...outcome } = await recorded(send, ({ state, url = null, detail = null }) =>
      append({
        ...{ key: planned.key, kind: planned.kind, target: `pull request #${number}`, state, url, detail },
        ...{ destination: { ...destination }, authority: 'config', via: 'token', payload: digestOf(text) },
        time: assessment.target.workspace.host.now().toISOString(),
        run_id: assessment.facts.runId ?? '',
      }),
    );
    this.writes.push({ ...planned, ...outcome });
    if (failure) throw failure;
  }
}

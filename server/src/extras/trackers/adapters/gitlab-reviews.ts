import { createHash } from 'node:crypto';
import * as z from 'zod';
import type { NewReviewComment } from '../../../core/model/tracker';
import { type DiffLine, diffLines } from '../core/diff-lines';
import { type Api, ApiRefusal, unlessRefused } from './api';
import type { Reviewing } from './forge';
import { text } from './forge-shapes';
import type { Notes } from './gitlab-notes';
import { note, postOf } from './gitlab-shapes';
import { type Placed, postOneByOne } from './one-by-one';
import { byNextPage } from './paging';

const discussion = z.object({ id: z.string(), notes: z.array(note) });
const listedVersion = z.object({ id: z.int(), head_commit_sha: text });
const fullVersion = listedVersion.extend({
  base_commit_sha: text,
  start_commit_sha: text,
  diffs: z.array(z.object({ old_path: z.string(), new_path: z.string(), diff: text })),
});
type Version = z.infer<typeof fullVersion>;

/** Nothing for a line that the diff does not show. */
function positionOf(version: Version, comment: NewReviewComment): object | undefined {
  const { path, line, startLine = line } = comment;
  const file = version.diffs.find(({ new_path }) => new_path === path);
  const place = {
    position_type: 'text',
    base_sha: version.base_commit_sha,
    start_sha: version.start_commit_sha,
    head_sha: version.head_commit_sha,
    old_path: file?.old_path ?? comment.oldPath ?? path,
    new_path: path,
  };
  // GitLab leaves out a large diff, but still takes a comment on a line that it adds.
  if (!file?.diff) return { ...place, new_line: line };
  const lines = diffLines(file.diff);
  const [first, last] = [lines.get(startLine), lines.get(line)];
  if (!first || !last) return undefined;
  const numbers = ({ isAdded, oldLine, newLine }: DiffLine): object =>
    isAdded ? { new_line: newLine } : { old_line: oldLine, new_line: newLine };
  const edge = (at: DiffLine): object => ({
    line_code: `${createHash('sha1').update(path).digest('hex')}_${at.oldLine}_${at.newLine}`,
    type: at.isAdded ? 'new' : 'old',
    ...numbers(at),
  });
  const range = startLine < line && { line_range: { start: edge(first), end: edge(last) } };
  return { ...place, ...numbers(last), ...range };
}

export function gitlabReviewing(api: Api, requests: Notes, whoAmI: () => Promise<string>): Reviewing {
  const threadsOf = (number: number): string => `${requests.pathOf(number)}/discussions`;

  const reviewComments: Reviewing['reviewComments'] = async number =>
    (await api.list(threadsOf(number), byNextPage(z.array(discussion))))
      .flatMap(({ id: thread, notes }) => {
        const { position, resolved } = notes[0] ?? {};
        if (!position) return [];
        const place = {
          path: position.new_path,
          line: position.new_line ?? null,
          resolved: resolved ?? false,
          thread,
        };
        return notes
          .filter(({ system }) => !system)
          .map(raw => ({ ...postOf(raw, requests.pageOf(number)), ...place }));
      })
      .sort((a, b) => a.id - b.id);

  /** The diff as it was at the reviewed commit, whatever has been pushed since. */
  async function versionAt(number: number, commit: string): Promise<Version | undefined> {
    const path = `${requests.pathOf(number)}/versions`;
    const newestFirst = await api.list(path, byNextPage(z.array(listedVersion)));
    const found = newestFirst.find(({ head_commit_sha }) => head_commit_sha === commit);
    return found && api.get(`${path}/${found.id}`, fullVersion);
  }

  async function post(
    number: number,
    version: Version | undefined,
    comment: NewReviewComment,
  ): Promise<Placed> {
    const position = version && positionOf(version, comment);
    if (!position) return { reason: 'The merge request has no such line in its diff at that commit.' };
    try {
      const { notes } = await api.write(
        'POST',
        threadsOf(number),
        { body: comment.body, position },
        discussion,
      );
      return { url: notes[0] ? postOf(notes[0], requests.pageOf(number)).url : null };
    } catch (error) {
      if (error instanceof ApiRefusal && error.status === 400 && /line|position/i.test(error.detail))
        return { reason: error.detail };
      throw error;
    }
  }

  return {
    suggestionInfo: ({ line, startLine = line }) => `suggestion:-${line - startLine}+0`,
    reviewComments,
    // Draft notes would make one notification, but publishing them also publishes a person's own.
    async review(number, { commit, body, comments }) {
      const [existing, version] = [await reviewComments(number), await versionAt(number, commit)];
      const posted = await postOneByOne(comments, existing, await whoAmI(), comment =>
        post(number, version, comment),
      );
      return body === ''
        ? posted
        : { ...posted, url: (await requests.conversations.comment(number, body)).url };
    },
    async editReviewComment(number, { id }, body) {
      await requests.conversations.editComment(number, id, body);
    },
    setResolved: async (number, { thread }, resolved) =>
      thread !== null &&
      unlessRefused(
        [403],
        api.write('PUT', `${threadsOf(number)}/${encodeURIComponent(thread)}`, { resolved }, discussion),
      ),
  };
}

import { briefOf } from '../../../../server/src/app/findings/brief';
import { review } from '../../../../server/src/app/review/review';
import { openTarget } from '../../../../server/src/app/workspace/review-target';
import { runEvals } from '../../../../server/src/extras/learning/app/run-evals';
import { modelServer, reviewerReply } from '../../../support/model-server';
import { testHost } from '../../../support/repository';

const { signal } = new AbortController();

export const code = { 'src/run.js': 'export const run = input => eval(input);\n' };
export const clean = reviewerReply();
export const blocker = {
  perspective_id: 'P-02',
  priority: 'P1',
  file: 'src/run.js',
  line: 1,
  message: 'Input is run as code.',
  violated_invariant: 'Input is never run.',
  affected_path: 'Any request.',
};
export const flagged = reviewerReply([blocker]);

const targetOf = async repo => openTarget(await repo.exact(), {});
export const promptOf = async repo => (await briefOf(await targetOf(repo), undefined)).parts[0].prompt;

/** A loopback model that plays these turns, with the use cases that ask it. */
export async function model(...turns) {
  const server = await modelServer('openai-compatible', ...turns);
  const reviewer = await testHost().reviewer(server.settings, '.');
  return {
    ...server,
    review: async repo => review(await repo.exact(), { reviewer, signal }),
    evals: async (repo, more = {}) =>
      (await runEvals(await targetOf(repo), { reviewer, signal, ...more })).cases,
  };
}

import { basename } from 'node:path';
import { chooseRun, showRun } from '../../../app/gate/show-runs';
import type { ReadonlyWorkspace, Workspace } from '../../../app/workspace/workspace';
import { Refusal } from '../../../core/base/refusal';
import { listed } from '../../../core/base/wording';
import type { Scope } from '../../../core/model/change';
import type { Article } from '../../../core/pages/blocks';
import { packsArticle } from '../core/packs-article';
import { reportPacks } from '../core/packs-report';
import { recordOf } from '../core/run-record';
import { trendArticle } from '../core/stats-article';
import { runArticle } from './run-article';
import { stats } from './stats';

export type Topic =
  /** With no name, the run of the present change, else the branch's latest. */
  | { readonly kind: 'run'; readonly run?: string | undefined }
  | { readonly kind: 'trend'; readonly since?: string | undefined }
  | { readonly kind: 'packs' };

export interface ArticleReport {
  readonly data: object;
  readonly article: Article;
}

/** It records nothing and runs nothing. */
export async function report(workspace: Workspace, topic: Topic, scope?: Scope): Promise<ArticleReport> {
  const name = basename(workspace.root);
  switch (topic.kind) {
    case 'run': {
      const run = await chooseRun(workspace, topic.run, { scope });
      const data = {
        ...(await showRun(workspace, run, scope)),
        ...recordOf(run, await workspace.runs.all()),
      };
      return { data, article: runArticle(name, data) };
    }
    case 'trend': {
      const data = await stats(workspace, topic.since);
      return { data, article: trendArticle(name, data) };
    }
    case 'packs':
      return packs(workspace);
  }
}

async function packs(workspace: ReadonlyWorkspace): Promise<ArticleReport> {
  const criteria = await workspace.criteria();
  // The config says where the packs are.
  const broken = criteria.files.filter(
    ({ kind, loads }) => !loads && ['perspective_pack', 'test_pack', 'config'].includes(kind),
  );
  if (broken.length > 0)
    throw new Refusal(
      'broken_pack',
      `The page would be incomplete, since these do not load: ${listed(broken.map(({ path }) => path))}. "sluice check" says why.`,
    );
  const data = reportPacks(criteria);
  return { data, article: packsArticle(data) };
}

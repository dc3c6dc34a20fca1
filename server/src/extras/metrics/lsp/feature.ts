import { Refusal } from '../../../core/base/refusal';
import { type Html, html } from '../../../core/pages/html';
import { commandLink } from '../../../lsp/command-link';
import type { Feature } from '../../../lsp/feature';
import type { Topic } from '../app/report';
import { articlePage } from '../core/article-page';
import { reportCommand, reportRequest } from './messages';

const topics: Readonly<Record<string, Topic>> = {
  "This branch's run": { kind: 'run' },
  Trend: { kind: 'trend' },
  'Last 30 days': { kind: 'trend', since: '30d' },
  Packs: { kind: 'packs' },
};

/** The pages of `sluice report`. */
export const reports: Feature = ({ answer, projects }) => {
  answer(reportRequest, async ({ root, topic }) => {
    const [{ report }, project] = await Promise.all([import('../app/report'), projects.at(root)]);
    const { workspace } = project;
    // The trend and the packs need no scope, and a run's report gives the reason if there is none.
    const scope = await project.scope().catch(() => undefined);
    const { article } = await report(workspace, topic ?? { kind: 'run' }, scope).catch((error: unknown) => {
      if (topic || !(error instanceof Refusal)) throw error;
      return report(workspace, { kind: 'trend' });
    });
    return articlePage(article, topicLinks(root));
  });
};

function topicLinks(root: string): Html {
  const links = Object.entries(topics).map(
    ([label, topic]) => html`<a href="${commandLink(reportCommand, { root, topic })}">${label}</a>`,
  );
  return html`<nav>Show ${links}</nav>`;
}

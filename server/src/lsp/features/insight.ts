import { backtest } from '../../app/criteria/backtest';
import { explainFile } from '../../app/criteria/explain';
import { Refusal } from '../../core/base/refusal';
import { defaultCommitCount } from '../../core/insight/history';
import { backtestPage } from '../../core/pages/backtest';
import { type Html, html } from '../../core/pages/html';
import { commandLink } from '../command-link';
import type { Feature } from '../feature';
import { backtestCommand, backtestRequest, explainRequest } from '../messages/insight';

/** What the rules make of one file, and of past commits. */
export const insight: Feature = ({ answer, projects, takeInEdits }) => {
  answer(explainRequest, async ({ uri }) => {
    const [file] = await Promise.all([projects.locate(uri), takeInEdits()]);
    if (!file?.project.workspace.isRepository)
      throw new Refusal('not_a_repository', 'This file is not in a git repository. Open one that is.');
    return { root: file.project.root, explanation: await explainFile(file.project.workspace, file.path) };
  });
  answer(backtestRequest, async ({ root, commits = defaultCommitCount }) => {
    if (!Number.isInteger(commits) || commits < 1)
      throw new Refusal('usage', '"commits" must be a whole number, 1 or more.');
    const [project] = await Promise.all([projects.at(root), takeInEdits()]);
    return backtestPage(project.name, await backtest(project.workspace, commits), replayLinks(root));
  });
};

function replayLinks(root: string): Html {
  const links = [20, defaultCommitCount, 1000].map(
    commits => html`<a href="${commandLink(backtestCommand, { root, commits })}">${commits} commits</a>`,
  );
  return html`<nav>Replay the last ${links}</nav>`;
}

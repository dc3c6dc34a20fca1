import { confirmCase } from '../../server/src/extras/growth/app/confirm-case';
import { generateCases } from '../../server/src/extras/growth/app/generate';
import { syncFromFile } from '../../server/src/extras/trackers/app/sync-issues';

export const fenced = (text, language = 'sh') => `\`\`\`${language}\n${text}\n\`\`\`\n`;

/** Issues as an agent would have fetched them, numbered from 1. */
export const issueFile = (issues, from?) => ({
  name: 'issues.json',
  text: JSON.stringify(issues.map((issue, index) => ({ number: index + 1, state: 'open', ...issue }))),
  modifiedMs: undefined,
  from,
});

export const syncIssues = async (repo, ...issues) => syncFromFile(await repo.workspace(), issueFile(issues));

export const generate = async (repo, mode, more = {}) =>
  generateCases(await repo.workspace(), { mode, count: Infinity, dryRun: false, ...more });

export const confirm = async (repo, id, ask = async () => true) =>
  confirmCase(await repo.workspace(), id, ask);

export const typescript = [
  {
    name: 'a unit that one caller still converts',
    fault:
      'sessionLifetime() now returns milliseconds, but issueCookie in src/http/cookies.ts still multiplies it by 1000, so the cookie lasts a thousand times too long.',
    base: {
      'src/auth/lifetime.ts': `import type { Account } from './account';

export function sessionLifetime(account: Account): number {
  const hours = account.isAdmin ? 1 : 12;
  return hours * 60 * 60;
}
`,
      'src/auth/account.ts': `export interface Account {
  id: string;
  isAdmin: boolean;
}
`,
      'src/auth/store.ts': `import type { Account } from './account';
import { sessionLifetime } from './lifetime';

const sessions = new Map<string, { account: Account; endsAt: number }>();

export function openSession(token: string, account: Account): void {
  sessions.set(token, { account, endsAt: Date.now() + sessionLifetime(account) * 1000 });
}
`,
      'src/http/cookies.ts': `import type { Account } from '../auth/account';
import { sessionLifetime } from '../auth/lifetime';

export function issueCookie(token: string, account: Account): string {
  const lifetime = sessionLifetime(account);
  const parts = ['session=' + token, 'HttpOnly', 'Secure'];
  const expires = new Date(Date.now() + lifetime * 1000);
  return [...parts, 'Expires=' + expires.toUTCString()].join('; ');
}
`,
    },
    message: 'Keep session lifetimes in the unit that Date uses',
    edits: [
      ['src/auth/lifetime.ts', 'hours * 60 * 60', 'hours * 60 * 60 * 1000'],
      ['src/auth/store.ts', 'sessionLifetime(account) * 1000', 'sessionLifetime(account)'],
    ],
  },
  {
    name: 'a check that became async',
    fault:
      'canEdit() now returns a promise, but deletePage in src/routes/delete.js does not await it, so the promise is always truthy and anyone can delete a page.',
    base: {
      'src/access.js': `import { roles } from './roles.js';

export function canEdit(user, page) {
  return page.owner === user.id || roles.cached(user.id).includes('editor');
}
`,
      'src/roles.js': `import { db } from './db.js';

const cache = new Map();

export const roles = {
  cached: id => cache.get(id) ?? [],
  load: id => db.roles.find({ user: id }),
};
`,
      'src/db.js': `export const db = globalThis.database;
`,
      'src/routes/update.js': `import { canEdit } from '../access.js';
import { db } from '../db.js';

export async function updatePage(request, response) {
  const page = await db.pages.get(request.params.id);
  if (!canEdit(request.user, page)) return response.sendStatus(403);
  await db.pages.put({ ...page, text: request.body.text });
  response.sendStatus(204);
}
`,
      'src/routes/delete.js': `import { canEdit } from '../access.js';
import { db } from '../db.js';

export async function deletePage(request, response) {
  const page = await db.pages.get(request.params.id);
  if (!canEdit(request.user, page)) return response.sendStatus(403);
  await db.pages.remove(page.id);
  response.sendStatus(204);
}
`,
    },
    message: 'Read roles from the database, so that a revoked one ends at once',
    edits: [
      ['src/access.js', 'export function', 'export async function'],
      ['src/access.js', 'roles.cached(user.id)', '(await roles.load(user.id))'],
      ['src/routes/update.js', '!canEdit(request.user, page)', '!(await canEdit(request.user, page))'],
    ],
  },
  {
    name: 'a helper that changes its argument',
    fault:
      'topScores() in src/util/rank.ts sorts and truncates the array that it is given, so the new call in summary() cuts this.scores down to three entries and loses the rest.',
    base: {
      'src/util/rank.ts': `export function topScores(scores: number[], amount: number): number[] {
  scores.sort((left, right) => right - left);
  scores.length = Math.min(amount, scores.length);
  return scores;
}
`,
      'src/weekly.ts': `import { topScores } from './util/rank';

export function weeklyBest(days: number[][]): number[] {
  return topScores(days.flat(), 10);
}
`,
      'src/player.ts': `export class Player {
  readonly scores: number[] = [];

  constructor(readonly name: string) {}

  record(score: number): void {
    this.scores.push(score);
  }

  summary(): string {
    return this.name + ': ' + this.scores.length + ' games';
  }
}
`,
    },
    message: "Show a player's three best scores",
    edits: [
      ['src/player.ts', 'export class', "import { topScores } from './util/rank';\n\nexport class"],
      ['src/player.ts', "' games';", "' games, best ' + topScores(this.scores, 3).join(', ');"],
    ],
  },
];

import { review } from '../../server/src/app/review/review';
import { checkHeading } from '../../server/src/core/review/blocker-check/instructions';
import { blockers, project } from './approvals';

export const cart = 'src/cart.ts';
export const route = 'src/route.ts';
export const guard = "if (items.length === 0) throw new Error('The cart is empty.');";

export const cartText = (body = 'return sum(items) / items.length;') =>
  [
    "import { sum } from './sum';",
    '',
    'export function average(items: number[]) {',
    '  const rounded = items.map(Math.round);',
    `  ${body}`,
    '}',
    '',
    'export const unrelated = () => 1;',
    '',
  ].join('\n');

export const routeText = (line = guard) =>
  `import { average } from './cart';\n\nexport function show(items: number[]) {\n  ${line}\n  return average(items);\n}\n`;

/** A change that divides by the length of a list, which the one caller never leaves empty. */
export function dividing(files = {}) {
  const repo = project({
    [cart]: cartText('return rounded[0] / rounded.length;'),
    [route]: routeText(),
    'src/sum.ts': 'export function sum(items: number[]) {\n  return items.reduce((a, b) => a + b, 0);\n}\n',
    'src/limits.ts': 'export const smallestCart = 1;\n',
    ...files,
  });
  return repo.write({ [cart]: cartText() });
}

export const emptyCart = { priority: 'P1', file: cart, line: 5, message: 'An empty cart gives NaN.' };

export const verdict = (word, ...quotes) => ({ verdict: word, reason: 'So the code says.', quotes });
export const quote = (path, code, side = 'new') => ({ path, side, line: 1, code });
export const unreachable = verdict('unreachable', quote(route, guard));
export const confirmed = verdict('confirmed');

/** Reviews with a model that gives one report, and answers its checks in turn. An answer with a `kind` is the port's own reply. */
export async function checked(repo, answers, { report = blockers(emptyCart), reviewer, ...request } = {}) {
  const questions = [];
  const complete = async prompt => {
    const isCheck = prompt.startsWith(checkHeading);
    const turn = isCheck ? answers[Math.min(questions.push(prompt), answers.length) - 1] : report;
    const reply = typeof turn === 'function' ? await turn() : turn;
    if (reply.kind) return reply;
    return { kind: 'replied', text: typeof reply === 'string' ? reply : JSON.stringify(reply), usage: {} };
  };
  const result = await review(await repo.exact(), {
    signal: new AbortController().signal,
    reviewer: { name: 'second-reader', model: 'test-model', complete, ...reviewer },
    ...request,
  });
  return { ...result, questions };
}

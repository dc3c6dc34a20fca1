import { rmSync } from 'node:fs';
import { expect } from 'vitest';
import { markerIn } from '../../server/src/extras/publishing/core/finding-marker';
import { blockers, project } from './approvals';
import { Publisher } from './publishing';

const filler = Array.from({ length: 12 }, (_, index) => `export const rate${index} = ${index};\n`).join('');

/** Its function is on lines 13 to 17. */
export const cart = (sum = 'price - count') =>
  `${filler}export function total(price, count) {\n  const sum = ${sum};\n  const rounded = Math.floor(sum);\n  return rounded;\n}\n`;

const inCart = (line, message, rest) => ({ file: 'cart.js', line, message, priority: 'P2', ...rest });
export const bug = inCart(14, 'It subtracts `count`, so two mugs cost 10.', {
  priority: 'P0',
  violated_invariant: 'A total is the price times the count.',
  affected_path: 'Every order.',
  suggested_replacement: '  const sum = price * count;',
});
export const nit = inCart(15, 'Flooring loses cents.', {
  perspective_id: 'rounding',
  end_line: 16,
  suggested_replacement: '  return sum;',
});
export const far = inCart(1, 'Nothing reads this rate. Ask first_last@shop.test.');

/** On a branch that adds a function with a bug to cart.js. The base allows comments. */
export function commenter(remote, publish = { comments: true }, files = {}) {
  const base = { '.sluice/config.json': { base: 'main', publish }, 'cart.js': filler, ...files };
  const repo = new Publisher(project(base).root, remote).switch('-c', 'feature');
  repo.commit({ 'cart.js': cart() });
  return repo;
}

/** What a pull request shows: the state of each inline comment, and each other comment. */
export async function shown({ tracker: { forge } }, number) {
  const inline = await forge.reviewComments(number);
  const summaries = (await forge.comments(number))
    .map(({ body }) => body)
    .filter(body => body.includes('sluice:summary'));
  return { inline, summaries, states: inline.map(({ body }) => markerIn(body)?.state) };
}

/** A pull request's life on any forge, with each job's ledger empty. `push` moves its head to the branch's. */
export async function playPushes({ repo, remote, number, push, fences, resolves }) {
  const job = async () => {
    rmSync(repo.path('.git/sluice/publishing'), { recursive: true, force: true });
    const { outcome, reasons } = await repo.comment(number);
    return {
      outcome: [outcome, ...reasons.map(({ message }) => message)].join(' '),
      ...(await shown(remote, number)),
    };
  };
  await repo.import(blockers(bug, nit, far));
  const first = await job();
  expect(first).toMatchObject({ outcome: 'sent', inline: [{ line: 14 }, { line: 16 }] });
  expect(first.inline[0].body).toContain(`\n\`\`\`${fences[0]}\n  const sum = price * count;\n\`\`\`\n`);
  expect(first.inline[1].body).toContain(`\n\`\`\`${fences[1]}\n  return sum;\n\`\`\`\n`);
  expect(first.summaries).toEqual([
    expect.stringMatching(
      /^### Sluice: blocked[^]*sluice run pull[^]*\[Thread\][^]*outside the diff.*Ask \(an address\)/,
    ),
  ]);
  expect(await job()).toEqual({ ...first, outcome: 'up_to_date' });

  repo.commit({ 'cart.js': cart('price * count') });
  await push();
  expect((await job()).states).toEqual(['outdated', 'open']);
  await repo.import(blockers(nit, inCart(10, 'Name the unit.', { perspective_id: 'names' })));
  const fixed = await job();
  expect(fixed.states).toEqual(['fixed', 'open', 'open']);
  expect(fixed.inline[0]).toMatchObject({
    resolved: resolves,
    body: expect.stringMatching(/^\*\*Fixed\*\*[^]*two mugs/),
  });
  expect(fixed.inline[0].body).not.toMatch(/Outdated|Suggested/);
  expect(fixed.summaries).toEqual([
    expect.stringMatching(/^### Sluice: allowed[^]*1 earlier finding is fixed/),
  ]);

  repo.commit({ 'cart.js': cart() });
  await push();
  const back = await job();
  expect(back.inline[0]).toMatchObject({ resolved: false, body: first.inline[0].body });
  expect(back.inline).toHaveLength(3);

  await repo.triage((await repo.findings())[0].id, 'fixed');
  const dismissed = await job();
  expect(dismissed.inline[0].body).toMatch(/^\*\*Dismissed\*\* by a person: Looked at it\./);
  expect(dismissed.summaries).toEqual([expect.stringMatching(/^### Sluice: waiting for approval/)]);
}

import { mkdirSync, writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { githubToken } from '../../../core/secrets/samples';
import { blockers } from '../../../support/approvals';
import { Checkout, lineOfWork } from './checkout';
import { pack, slots } from './world';

const secret = `const token = '${githubToken}';`;
const pick = (items, number) => items[number % items.length];

export function setLine(checkout, file, slot, line) {
  const path = checkout.pathOf(file);
  const lines = checkout.read(path).split('\n');
  checkout.write({ [path]: lines.with(slots[slot] - 1, line).join('\n') });
}

/** Moves to a line of work. Uncommitted edits come along. */
function enter({ here, branches }, branch, line) {
  Object.assign(here, { branch, line });
  if (branch) branches.set(branch, line);
  here.settle();
}

/** Leaves a clean working tree, in one of the ways that people do. */
function putAway(world, how = 'commit') {
  if (!world.here.isDirty) return;
  if (how === 'commit') gitActs.commit(world);
  else gitActs[how](world);
}

/** Moves main, as other people do, from a worktree that is nobody's work. */
function onMain(world, act) {
  const { here } = world;
  world.here = world.checkouts[0];
  if (world.here.branch === 'main') gitActs.branch(world);
  world.here = here;
  if (!world.upstream) {
    world.upstream = new Checkout(world);
    world.here.git('worktree', 'add', '--quiet', '--detach', world.upstream.root, 'main');
  }
  const { upstream } = world;
  const isDone = act(upstream) !== undefined;
  if (isDone) upstream.git('branch', '--force', 'main', 'HEAD');
  else upstream.git('reset', '--quiet', '--hard');
  return isDone;
}

/** What people do to files and to git. An act that makes no sense at its turn does nothing. */
export const gitActs = {
  fault: (world, { file }) => setLine(world.here, file, 'call', `run(input, ${world.unique()});`),
  fix: (world, { file }) => setLine(world.here, file, 'call', `safe(value, ${world.unique()});`),
  guard: (world, { file }) => setLine(world.here, file, 'guard', `check(${world.unique()});`),
  note: (world, { file }) => setLine(world.here, file, 'note', `// Note ${world.unique()}.`),
  leak: (world, { file }) => setLine(world.here, file, 'note', secret),

  /** Enough text to split a small brief. */
  lengthen(world) {
    for (const file of ['a.ts', 'b.ts'])
      setLine(world.here, file, 'note', `// ${world.unique()}${' word'.repeat(180)}`);
  },

  /** Writes a text that was once flagged, here or in other work. */
  repeat({ here, log }, { number }) {
    const flagged = log.filter(({ kind, isAdded }) => kind === 'blocker' && isAdded);
    if (flagged.length === 0) return;
    const { file, text } = pick(flagged, number);
    setLine(here, file, 'call', text);
    for (const event of log)
      if (event.to[file]?.text.includes(text) || event.kind === 'review') here.lost.add(event);
  },

  remember({ here }, { file }) {
    here.remembered = { file, text: here.read(here.pathOf(file)) };
  },

  /** Goes back to the very bytes that were remembered. */
  restore({ here }) {
    if (here.remembered) here.write({ [here.pathOf(here.remembered.file)]: here.remembered.text });
  },

  move({ here }, { file }) {
    const path = here.pathOf(file);
    here.write({ [path]: null, [path.startsWith('src/') ? `lib/${file}` : `src/${file}`]: here.read(path) });
  },

  sum: (world, { number }) =>
    world.here.write({
      'sums/total.ts': `${pick(['right', 'wrong', 'wrong'], number)}(${world.unique()});\n`,
    }),
  table: ({ here }) => here.write({ 'src/table.ts': `// ${'row '.repeat(500)}\n`.repeat(100) }),
  latinText: ({ here }) => here.write({ 'src/latin.ts': Buffer.from('// café\n', 'latin1') }),

  /** Only Linux takes a name that is not UTF-8. */
  latinName: ({ here }) =>
    writeFileSync(
      process.platform === 'linux' ? here.bytesOf('src/café.ts') : here.path('src/café.ts'),
      `${secret}\n`,
    ),

  submodule(world) {
    mkdirSync(world.here.path('infra'), { recursive: true });
    world.here.git(
      'update-index',
      '--add',
      '--cacheinfo',
      `160000,${String(world.unique()).padStart(40, 'a')},infra`,
    );
  },

  chooseOwnBase({ here, config, hasBase }) {
    if (hasBase) here.write({ '.sluice/config.json': { ...config, base: here.branch ?? 'HEAD' } });
  },

  bringOwnReport(world) {
    const path = '.sluice/inbox/own.json';
    world.here
      .write({ [path]: { ...blockers(), unproven_scope: [`Report ${world.unique()}`] } })
      .git('add', '--force', path);
  },

  skew(world, { number }) {
    world.skew = pick([400, 1, -1, -400], number) * 24 * 60 * 60 * 1000;
  },

  stage: ({ here }) => here.git('add', '--all'),

  commit(world, { isPartial = false, amends = false } = {}) {
    const { here } = world;
    if (here.branch === 'main') gitActs.branch(world);
    if (!isPartial) gitActs.stage(world);
    const amend = amends && here.isAhead ? ['--amend'] : [];
    here.attempt('commit', '--quiet', ...amend, '--message', `Step ${world.unique()}`);
    here.settle();
  },
  commitIndex: world => gitActs.commit(world, { isPartial: true }),
  amend: world => gitActs.commit(world, { amends: true }),

  discard({ here }) {
    here.git('reset', '--quiet', '--hard');
    here.git('clean', '--quiet', '--force', '-d');
    here.lose();
  },

  stash({ here, stashes }) {
    if (!here.isDirty) return;
    here.git('stash', '--quiet', '--include-untracked');
    stashes.push({
      events: here.uncommitted,
      doubts: [...here.line.possible],
      checkout: here,
      line: here.line,
    });
    here.lose();
  },

  unstash(world) {
    const { here, stashes } = world;
    if (stashes.length === 0) return;
    putAway(world);
    const { events, doubts, checkout, line } = stashes.pop();
    for (const event of doubts) here.lost.add(event);
    if (here.attempt('stash', 'pop', '--quiet') === undefined) {
      gitActs.discard(world);
      here.git('stash', 'drop', '--quiet');
    } else if (checkout === here && line === here.line) here.uncommitted = events;
    here.settle();
  },

  branch(world) {
    const name = `topic-${world.unique()}`;
    world.here.switch('--create', name);
    enter(world, name, lineOfWork(world.here.line));
  },

  detach(world) {
    world.here.switch('--detach');
    enter(world, undefined, lineOfWork(world.here.line));
  },

  rename(world) {
    const { here, branches } = world;
    if (!here.branch || here.branch === 'main') return;
    const name = `renamed-${world.unique()}`;
    here.git('branch', '--move', name);
    branches.delete(here.branch);
    enter(world, name, here.line);
  },

  sibling(world, { how }) {
    putAway(world, how);
    const name = `sibling-${world.unique()}`;
    world.here.switch('--create', name, 'main');
    enter(world, name, lineOfWork());
  },

  /** Deletes the branch, and starts other work under its name. */
  remake(world, { how }) {
    putAway(world, how);
    const { here } = world;
    if (!here.branch || here.branch === 'main') return;
    here.switch('--detach', 'main').git('branch', '--delete', '--force', here.branch);
    here.switch('--create', here.branch);
    enter(world, here.branch, lineOfWork());
  },

  back(world, { how, number }) {
    const free = [...world.branches.keys()].filter(
      name => !world.checkouts.some(({ branch }) => branch === name),
    );
    if (free.length === 0) return;
    putAway(world, how);
    const name = pick(free.reverse(), Math.max(0, number - 3));
    world.here.switch(name);
    enter(world, name, world.branches.get(name));
  },

  worktree(world, { number }) {
    const { here } = world;
    const [name, isFork] = [number % 2 ? `tree-${world.unique()}` : undefined, number >= 4 && here.isAhead];
    const added = new Checkout(world);
    here.git(
      'worktree',
      'add',
      '--quiet',
      ...(name ? ['-b', name] : ['--detach']),
      added.root,
      isFork ? 'HEAD' : 'main',
    );
    world.checkouts.push((world.here = added));
    enter(world, name, lineOfWork(isFork ? here.line : undefined));
  },

  hop(world, { number }) {
    const others = world.checkouts.filter(checkout => checkout !== world.here);
    if (others.length > 0) world.here = pick(others, number);
  },

  advance(world, { file, number }) {
    onMain(world, upstream => {
      if (number === 0) upstream.write({ '.sluice/perspectives.json': pack(world.unique()) });
      else setLine(upstream, number < 4 ? file : 'caller.ts', 'upstream', `upstream(${world.unique()});`);
      return upstream.commit();
    });
  },

  rebase(world, { number }) {
    putAway(world);
    const { here } = world;
    const command = number === 0 ? 'merge' : 'rebase';
    if (here.attempt(command, '--quiet', 'main') === undefined) here.attempt(command, '--abort');
    here.settle();
  },

  /** Merges the work whatever the gate says, as a person with the right to can. */
  land(world, { number }) {
    putAway(world);
    const { here, log } = world;
    const change = here.change('main');
    if (!change?.files.length || !change.files.every(file => /^(a|b|c|caller)\.ts$/.test(file))) return;
    const isMerged = onMain(world, upstream =>
      upstream.attempt(
        'merge',
        '--quiet',
        ...(number % 2 ? ['--squash'] : ['--no-ff', '--no-commit']),
        change.head,
      ) === undefined
        ? undefined
        : upstream.commit(),
    );
    if (!isMerged) return;
    world.landings.push(world.upstream.head);
    for (const event of log) {
      if (here.line.possible.has(event) || here.line.commits.has(event.head)) event.hasLanded = true;
      if (event.kind === 'approval' && `${event.run}.json` in change.to) event.isSpent = true;
    }
  },

  /** Reverts the last landing, buries it under other commits, and proposes it again on a new branch. */
  proposeAgain(world) {
    const landing = world.landings.pop();
    const isReverted =
      landing &&
      onMain(world, upstream => {
        if (upstream.attempt('revert', '--no-edit', '--mainline', '1', landing) === undefined)
          return undefined;
        for (const message of ['Later', 'Later still'])
          upstream.git('commit', '--quiet', '--allow-empty', '--message', message);
        return true;
      });
    if (!isReverted) return;
    gitActs.sibling(world, { how: 'commit' });
    world.here.git('revert', '--no-edit', 'main~2');
    enter(world, world.here.branch, lineOfWork({ possible: world.log }));
  },

  /** Goes on in a shallow clone, which has no runs. */
  clone(world, { number }) {
    // A clone of a shallow clone could never be deepened.
    gitActs.unshallow(world);
    putAway(world);
    if (!world.here.branch || world.here.branch === 'main') gitActs.branch(world);
    const { root, branch } = world.here;
    const clone = new Checkout(world);
    const identity = ['--config', 'user.name=Author', '--config', 'user.email=author@example.test'];
    clone.git(
      'clone',
      '--quiet',
      ...identity,
      '--no-single-branch',
      '--depth',
      `${pick([2, 2, 1], number)}`,
      pathToFileURL(root).href,
      '.',
    );
    clone.git('branch', '--no-track', 'main', 'origin/main');
    const log = world.log.filter(({ kind }) => kind === 'approval' && world.approver);
    Object.assign(world, {
      here: clone,
      checkouts: [clone],
      upstream: undefined,
      brief: undefined,
      isShallow: true,
    });
    Object.assign(world, { log, branches: new Map(), stashes: [], landings: [], findings: [] });
    enter(world, branch, lineOfWork());
  },

  unshallow(world) {
    if (world.isShallow) world.here.git('fetch', '--quiet', '--deepen=1000');
    world.isShallow = false;
  },
};

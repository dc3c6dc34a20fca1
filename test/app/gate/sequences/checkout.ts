import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { posix } from 'node:path';
import { Workspace } from '../../../../server/src/app/workspace/workspace';
import { Project } from '../../../support/approvals';
import { testHost } from '../../../support/repository';

/** What a branch or a detached HEAD has been through: events that surely or possibly belong to it, and its own commits. */
export const lineOfWork = (parent?) => ({
  sure: new Set(parent?.sure),
  possible: new Set(parent?.possible),
  commits: new Set(parent?.commits),
});

/**
 * One worktree, on a machine whose clock may be wrong. It reads its trees with git's plumbing, as
 * `{ name: { path, text } }`. A file keeps its name when it moves, and a path has one character for each byte.
 */
export class Checkout extends Project {
  branch;
  line = lineOfWork();
  /** Events about work that is not committed, which goes wherever its edits go. */
  uncommitted = new Set();
  /** Events about edits that left without a commit. Git has no record of where they went. */
  lost = new Set();
  /** Blockers in the inbox that Sluice has not yet looked at. */
  unseen = [];

  constructor(world, root?) {
    super(root);
    this.world = world;
  }

  now() {
    return new Date(Date.now() + this.world.skew);
  }

  workspace(env) {
    return Workspace.open({ ...testHost(env), now: () => this.now() }, this.root);
  }

  git(...args) {
    const date = this.now().toISOString();
    const env = { ...process.env, GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date };
    return execFileSync('git', args, { cwd: this.root, env, encoding: 'latin1', stdio: 'pipe' }).replace(
      /\n$/,
      '',
    );
  }

  /** Gives nothing where git refuses, as it does on a conflict. */
  attempt(...args) {
    try {
      return this.git(...args);
    } catch (error) {
      if (!error.status) throw error;
      return undefined;
    }
  }

  pathOf(file) {
    return ['src', 'lib', 'secure']
      .map(folder => `${folder}/${file}`)
      .find(path => existsSync(this.path(path)));
  }

  bytesOf(path) {
    return Buffer.concat([Buffer.from(`${this.root}/`), Buffer.from(path, 'latin1')]);
  }

  #cached(key, read) {
    const { objects } = this.world;
    if (!objects.has(key)) objects.set(key, read());
    return objects.get(key);
  }

  #stored(mode, id) {
    return mode === '160000' ? id : this.#cached(id, () => `${this.git('cat-file', 'blob', id)}\n`);
  }

  #listing(...args) {
    return this.git(...args, '-z')
      .split('\0')
      .filter(Boolean)
      .map(entry => {
        const [path, fields = ''] = entry.split('\t').reverse();
        return { path, mode: fields.split(' ')[0], id: /[0-9a-f]{40}/.exec(fields)?.[0] };
      });
  }

  #tree(entries, read = ({ mode, id }) => this.#stored(mode, id)) {
    return Object.fromEntries(
      entries.map(entry => [posix.basename(entry.path), { path: entry.path, text: read(entry) }]),
    );
  }

  at(commit) {
    return this.#cached(commit, () => this.#tree(this.#listing('ls-tree', '-r', commit)));
  }

  get index() {
    return this.#tree(this.#listing('ls-files', '--stage'));
  }

  get files() {
    const listed = this.#listing('ls-files', '--stage', '--others', '--exclude-standard');
    return this.#tree(
      listed.filter(({ path, mode }) => mode === '160000' || existsSync(this.bytesOf(path))),
      ({ path, mode, id }) => (mode === '160000' ? id : readFileSync(this.bytesOf(path), 'latin1')),
    );
  }

  get head() {
    return this.git('rev-parse', 'HEAD');
  }

  get isDirty() {
    return this.git('status', '--porcelain') !== '';
  }

  get isAhead() {
    return this.git('rev-list', '-1', 'main..HEAD') !== '';
  }

  /** The files that a scope compares, or nothing if there is no merge base. */
  change(scope) {
    const [head, main] = this.git('rev-parse', 'HEAD', 'main').split('\n');
    const base = scope === 'main' ? this.attempt('merge-base', head, main) : head;
    if (base === undefined) return undefined;
    const [from, to] = [this.at(base), scope === 'staged' ? this.index : this.files];
    const files = Object.keys({ ...from, ...to })
      .filter(file => JSON.stringify(from[file]) !== JSON.stringify(to[file]))
      .filter(file => from[file] || !to[file].path.startsWith('.sluice/approvals/'))
      .sort();
    const key = JSON.stringify(files.map(file => [from[file], to[file]]));
    const rules = this.at(scope === 'main' ? main : head)['perspectives.json'].text;
    return { scope, head, from, to, files, key, rules };
  }

  /** A report that lay in the inbox during an edit has no lines, and after a switch it may be about any work. */
  lookInInbox() {
    for (const blocker of this.unseen.splice(0)) {
      const isLater = path => statSync(path).ctimeMs > blocker.writtenMs;
      blocker.isAdrift = isLater(`${this.git('rev-parse', '--absolute-git-dir')}/HEAD`);
      blocker.isUnplaced = blocker.isAdrift || isLater(this.path(this.pathOf(blocker.file)));
    }
  }

  /** Takes note of an event of the work that is here. */
  own(event) {
    this.uncommitted.add(event);
    this.settle();
  }

  /** Hands to the branch the events whose work is now committed. */
  settle() {
    const [isDirty, head] = [this.isDirty, this.git('rev-list', '-1', 'main..HEAD')];
    const isAhead = head !== '';
    if (isAhead) this.line.commits.add(head);
    for (const event of [...this.uncommitted, ...this.lost]) this.line.possible.add(event);
    for (const event of isAhead ? this.uncommitted : []) {
      const isCommitted =
        event.kind === 'blocker' && event.isAdded && this.at(head)[event.file]?.text.includes(event.text);
      if (!isDirty || isCommitted) this.line.sure.add(event);
    }
    if (!isDirty) this.lose();
  }

  /** The edits are no longer in the working tree. */
  lose() {
    for (const event of this.uncommitted) if (!this.line.sure.has(event)) this.lost.add(event);
    this.uncommitted = new Set();
  }
}

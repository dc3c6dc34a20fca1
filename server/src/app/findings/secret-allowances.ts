import { groupBy } from '../../core/base/collections';
import { limits } from '../../core/base/limits';
import { configPath } from '../../core/formats/config/config';
import { PathIndex } from '../../core/globs/path-index';
import type { IgnoredSecret } from '../../core/model/allowlist';
import type { CriteriaFile } from '../../core/model/criteria';
import { Allowlists, isFingerprintOf } from '../../core/secrets/allowlists';
import type { Allowances, FileSecrets } from '../../core/secrets/excuses';
import { type LocatedSecret, locateSecrets } from '../../core/secrets/locate';
import { touchedPaths } from '../../core/selection/change';
import type { ReviewTarget } from '../workspace/review-target';

type Fingerprint = IgnoredSecret & { readonly listedIn: string };

/** Each is a read of an old version of one file. */
const mostCommits = 20;

/** What the base's criteria excuse, and what the change's own edits to them would. */
export class SecretAllowances {
  readonly #target: ReviewTarget;
  readonly #allowlists: Readonly<Record<'base' | 'own', Allowlists>>;
  readonly #fingerprints: Readonly<Record<'base' | 'own', ReadonlyMap<string, readonly Fingerprint[]>>>;

  static async of(target: ReviewTarget): Promise<SecretAllowances> {
    const { selection, changed, proposed } = target;
    const files = selection.criteriaPaths.size > 0 ? (await proposed().load()).files : [];
    return new SecretAllowances(
      target,
      files.filter(({ path, target = path }) => changed.has(path) || changed.has(target)),
    );
  }

  private constructor(target: ReviewTarget, edited: readonly CriteriaFile[]) {
    const { files } = target.selection.criteria;
    const paths = new PathIndex(touchedPaths(target.change.files));
    const old = fingerprintsIn(files);
    const known = new Set(old.map(entry => JSON.stringify(entry)));
    const added = fingerprintsIn(edited).filter(entry => !known.has(JSON.stringify(entry)));
    this.#target = target;
    this.#allowlists = { base: allowlistsOf(files, paths), own: allowlistsOf(edited, paths) };
    this.#fingerprints = { base: groupBy(old, ({ path }) => path), own: groupBy(added, ({ path }) => path) };
  }

  get isExhausted(): boolean {
    return this.#allowlists.base.isExhausted;
  }

  async forFile({ path, oldPath, after }: FileSecrets): Promise<[base: Allowances, own: Allowances]> {
    const { criteriaCommit } = this.#target.change.base;
    const [old = [], added = []] = [this.#fingerprints.base.get(oldPath), this.#fingerprints.own.get(path)];
    const [inBase] = await this.#secretsAt(old.length > 0 && criteriaCommit ? [criteriaCommit] : [], oldPath);
    return [
      { allowlists: this.#allowlists.base, ignored: await this.#valuesOf(old, oldPath, inBase ?? []) },
      { allowlists: this.#allowlists.own, ignored: await this.#valuesOf(added, path, after) },
    ];
  }

  /**
   * A fingerprint counts the lines of its commit, or those of `present` where the clone has no such commit.
   * One for a leak that has since been removed does not let it back in.
   */
  async #valuesOf(
    fingerprints: readonly Fingerprint[],
    path: string,
    present: readonly LocatedSecret[],
  ): Promise<Map<string, string>> {
    const commits = [...new Set(fingerprints.flatMap(({ commit }) => commit ?? []))].slice(-mostCommits);
    const [now, ...past] = [present, ...(await this.#secretsAt(commits, path))].map(
      secrets => secrets && groupBy(secrets, ({ region }) => region.line),
    );
    const values = new Set(present.map(({ value }) => value));
    return new Map(
      fingerprints.flatMap(entry =>
        ((past[commits.indexOf(entry.commit ?? '')] ?? now)?.get(entry.line) ?? [])
          .filter(secret => isFingerprintOf(entry, secret) && values.has(secret.value))
          .map(({ value }) => [value, entry.listedIn]),
      ),
    );
  }

  async #secretsAt(commits: readonly string[], path: string): Promise<(LocatedSecret[] | undefined)[]> {
    const versions = await this.#target.workspace.repository.fileAt(commits, path);
    return Promise.all(
      versions.map(async version =>
        version.kind === 'text' && version.text.length <= limits.sourceFileBytes
          ? locateSecrets(path, version.text)
          : undefined,
      ),
    );
  }
}

function fingerprintsIn(files: readonly CriteriaFile[]): Fingerprint[] {
  return files.flatMap(({ path, ignoredSecrets = [] }) =>
    ignoredSecrets.map(entry => ({ ...entry, listedIn: path })),
  );
}

function allowlistsOf(files: readonly CriteriaFile[], paths: PathIndex): Allowlists {
  const config = files.find(({ path, loads }) => loads && path === configPath)?.config;
  const allowed = paths.matchingAny(config?.secrets?.allow_paths ?? []);
  return new Allowlists(files, new Map([...allowed].map(path => [path, configPath])));
}

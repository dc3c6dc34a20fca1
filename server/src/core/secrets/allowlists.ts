import { remember } from '../base/collections';
import { limits } from '../base/limits';
import type { IgnoredSecret, SecretAllowlist } from '../model/allowlist';
import type { CriteriaFile } from '../model/criteria';
import type { LinePattern } from '../model/rule';
import { isKnownGitleaksRule } from './gitleaks-rules';
import type { LocatedSecret } from './locate';

/** What the criteria of one side of a change say is no secret, apart from fingerprints. */
export class Allowlists {
  readonly #lists: readonly (readonly [file: string, list: SecretAllowlist])[];
  readonly #paths: ReadonlyMap<string, string>;
  readonly #pathMatches = new Map<SecretAllowlist, Map<string, boolean>>();
  #steps: number = limits.patternSteps;

  /** `paths` are those that Sluice's own config allows, each with the name of that file. */
  constructor(files: readonly CriteriaFile[], paths: ReadonlyMap<string, string>) {
    this.#lists = files.flatMap(({ path, loads, allowlists = [] }) =>
      loads ? allowlists.map(list => [path, list] as const) : [],
    );
    this.#paths = paths;
  }

  /** Once they have taken too many steps, patterns and stopwords match nothing more. */
  get isExhausted(): boolean {
    return this.#steps < 0;
  }

  /** The file that allows a secret at this path. With `uncommented`, what follows it on its line is no help. */
  allowing(path: string, secret: LocatedSecret, { uncommented = false } = {}): string | undefined {
    const lists = this.isExhausted ? [] : this.#lists;
    return (
      this.#paths.get(path) ?? lists.find(([, list]) => this.#allows(list, path, secret, uncommented))?.[0]
    );
  }

  #allows(list: SecretAllowlist, path: string, secret: LocatedSecret, uncommented: boolean): boolean {
    if (!this.#affords(1)) return false;
    const { rules, paths, regexes, stopwords, target } = list;
    if (rules.length > 0 && !secret.gitleaksRules.some(id => rules.includes(id))) return false;
    const texts = {
      secret: [secret.value],
      match: [secret.match],
      line: uncommented ? [secret.line, secret.lineSoFar] : [secret.line],
    }[target];
    const knownPaths = remember(this.#pathMatches, list, () => new Map<string, boolean>());
    const checks = [
      list.namesCommits && (() => false),
      paths.length > 0 && (() => remember(knownPaths, path, () => this.#matches(paths, [path]))),
      regexes.length > 0 && (() => this.#matches(regexes, texts)),
      stopwords.length > 0 && (() => this.#holdsAny(secret.value.toLowerCase(), stopwords)),
    ].filter(check => check !== false);
    return list.needsAll
      ? checks.length > 0 && checks.every(check => check())
      : checks.some(check => check());
  }

  #matches(patterns: readonly LinePattern[], texts: readonly string[]): boolean {
    return patterns.some(pattern =>
      texts.every(text => this.#affords(pattern.cost(text)) && pattern.find(text) !== undefined),
    );
  }

  #holdsAny(value: string, words: readonly string[]): boolean {
    return this.#affords(words.length) && words.some(word => value.includes(word));
  }

  #affords(steps: number): boolean {
    this.#steps -= steps;
    return !this.isExhausted;
  }
}

/** Whether a fingerprint is that of a secret, given the version of the file whose lines it counts. */
export function isFingerprintOf({ line, rule }: IgnoredSecret, secret: LocatedSecret): boolean {
  return line === secret.region.line && (secret.gitleaksRules.includes(rule) || !isKnownGitleaksRule(rule));
}

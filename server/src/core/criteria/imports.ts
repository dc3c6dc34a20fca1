import { posix } from 'node:path';
import type { Config } from '../../generated/config';
import { remember } from '../base/collections';
import { limits } from '../base/limits';
import { type Links, resolveLinks } from '../base/links';
import type { Severity } from '../base/problem-codes';
import { parseFrontmatter } from '../documents/frontmatter';
import { problem } from '../documents/problems';
import type { RuleHost } from '../formats/criteria-format';
import { formats } from '../formats/criteria-formats';
import { referenceTo } from '../formats/hosts/import-syntax';
import { tidy, withoutComments } from '../formats/hosts/prose';
import { judgmentsPath } from '../formats/kit/judgments';
import { PathIndex } from '../globs/path-index';
import type { Criteria, CriteriaFile, Reference, Source } from '../model/criteria';
import type { FileProblem, Problem } from '../model/problem';
import type { ImportedText, Rule } from '../model/rule';
import { absenceProblem } from './missing-import';

type Content = { readonly text: string } | { readonly reason: string };

export interface ImportContext {
  /** Empty outside a repository, where any file that can be read counts. */
  readonly tree: PathIndex;
  readonly links: Links;
  readonly config: Config;
  readonly read: (paths: readonly string[]) => Promise<ReadonlyMap<string, Content | undefined>>;
}

export interface WithImports {
  /** The given files, whose rules now hold their imports, and the imported ones. */
  readonly files: readonly CriteriaFile[];
  readonly imported: Criteria['imported'];
  readonly problems: readonly FileProblem[];
}

/** One rule file's imports, as far as they have been followed. */
interface Walk {
  readonly root: CriteriaFile;
  readonly host: RuleHost;
  readonly seen: Set<string>;
  readonly texts: ImportedText[];
  /** The characters that may still be added. */
  room: number;
}

interface Step {
  readonly walk: Walk;
  readonly file: string;
  readonly reference: Reference;
}

/** Source code has "@" for other purposes, so only prose is searched for further imports. */
const isProse = (path: string): boolean =>
  /^\.?[^.]*$|\.(?:md|mdc|mdx|markdown|txt)$/i.test(posix.basename(path));

/** Follows the imports of all rule files together, so that each hop takes one read. */
export async function followImports(
  files: readonly CriteriaFile[],
  context: ImportContext,
): Promise<WithImports> {
  const walks = files.flatMap((root): Walk[] => {
    const host =
      root.loads && root.references?.length && formats.find(({ kind }) => kind === root.kind)?.host;
    return host
      ? [{ root, host, seen: new Set([root.target ?? root.path]), texts: [], room: limits.importedLength }]
      : [];
  });
  if (walks.length === 0) return { files, imported: new Map(), problems: [] };
  const follower = new Follower(files, context);
  let steps = walks.flatMap(walk => follower.stepsIn(walk, walk.root, walk.root.references ?? []));
  for (let hop = 1; steps.length > 0; hop++) steps = await follower.take(steps, hop);

  const expanded = new Map(
    walks.filter(({ texts }) => texts.length > 0).map(({ root, texts }) => [root, texts]),
  );
  const known = new Set(files.map(({ path }) => path));
  return {
    files: [
      ...files.map(file => {
        const imports = expanded.get(file);
        // In a file of several rules, the first is the one about the file as a whole.
        return imports
          ? { ...file, rules: file.rules?.map((rule, index) => (index === 0 ? { ...rule, imports } : rule)) }
          : file;
      }),
      ...[...follower.sources].flatMap(([path, text]) =>
        known.has(path) ? [] : { path, text, kind: 'import', loads: true, problems: [] },
      ),
    ],
    imported: follower.imported,
    problems: [...follower.problems.values()],
  };
}

class Follower {
  readonly sources = new Map<string, string>();
  readonly imported = new Map<string, string>();
  /** By place, since several rules can import one file. */
  readonly problems = new Map<string, FileProblem>();
  readonly #context: ImportContext;
  readonly #rules: ReadonlyMap<string, Rule | undefined>;
  readonly #references = new Map<string, readonly Reference[]>();

  constructor(files: readonly CriteriaFile[], context: ImportContext) {
    this.#rules = new Map(files.map(({ path, rules }) => [path, rules?.[0]]));
    this.#context = context;
  }

  stepsIn(
    walk: Walk,
    { path, target }: Source & { target?: string },
    references: readonly Reference[],
  ): Step[] {
    const steps = references
      .map(reference => ({
        walk,
        file: path,
        reference: target === undefined ? reference : alsoBeside(target, reference),
      }))
      .filter(({ reference }) => reference.isPath || reference.candidates.some(each => this.#mayExist(each)));
    const excess = steps[limits.imports];
    if (excess)
      this.#skip(
        excess,
        `A file is limited to ${limits.imports} imports, so the rest are not sent. Use fewer.`,
      );
    return steps.slice(0, limits.imports);
  }

  /** Takes one hop, and gives the steps of the next. */
  async take(steps: readonly Step[], hop: number): Promise<Step[]> {
    const { read, config, tree } = this.#context;
    const realsOf = ({ reference }: Step): string[] =>
      reference.candidates.flatMap(path => this.#real(path) ?? []);
    const paths = new PathIndex(steps.flatMap(realsOf));
    const excluded = paths.matchingAny(config.exclude ?? []);
    const contents = await read(paths.paths);
    return steps.flatMap(step => {
      const { walk, file, reference } = step;
      const reals = realsOf(step);
      const path = reals.find(each => contents.get(each) && this.#mayExist(each));
      const content = contents.get(path ?? '');
      if (excluded.has(path ?? reals[0] ?? '') || walk.seen.has(path ?? '')) return [];
      if (hop > (walk.host.imports?.hops ?? 1)) {
        const message = `${walk.host.name} follows only ${hop - 1} imports in a row, so ${walk.root.path} does not reach this one. Import it sooner.`;
        if (content) this.#skip(step, message);
        return [];
      }
      this.#protect(step, path);
      if (path !== undefined && content) return this.#add(step, path, content);
      // A file outside a repository may have been copied from the project that it is about.
      if (reference.isPath && tree.paths.length > 0) {
        const isOnDisk = reals.some(each => contents.get(each));
        this.#report(step, absenceProblem({ file, reference, path: reals[0], isOnDisk }, tree));
      }
      return [];
    });
  }

  #real(path: string): string | undefined {
    const resolved = resolveLinks(path, this.#context.links);
    return resolved.fault ? undefined : resolved.path;
  }

  #mayExist(path: string): boolean {
    const { tree } = this.#context;
    return tree.paths.length === 0 || tree.has(this.#real(path) ?? '');
  }

  /** Every path at which an edit, or a new file, would alter what the rule says. */
  #protect({ walk: { root }, reference: { candidates } }: Step, chosen: string | undefined): void {
    if (root.rules?.[0]?.activation.kind === 'never') return;
    for (const candidate of candidates) {
      const { path, via } = resolveLinks(candidate, this.#context.links);
      for (const each of [candidate, ...via, path])
        if (each !== judgmentsPath) remember(this.imported, each, () => root.path);
      if (path === chosen) return;
    }
  }

  #add(step: Step, path: string, content: Content): Step[] {
    const { walk } = step;
    const { root, host, texts } = walk;
    walk.seen.add(path);
    if (path === judgmentsPath || !('text' in content)) {
      const reason = 'reason' in content ? content.reason : 'Judgments are for people only.';
      this.#skip(step, `${path} is not sent to reviewers. ${reason}`, isProse(path) ? 'warning' : 'info');
      return [];
    }
    const source = { path, text: content.text };
    this.sources.set(path, source.text);
    const text = textOf(source, host);
    const length = isSentWith(root, this.#rules.get(path)) ? 0 : text.length;
    if (length > walk.room) {
      const message = `The imports of ${root.path} are limited to ${limits.importedLength} characters, so reviewers get only this file's name. Import less.`;
      this.#skip(step, message, 'info');
      texts.push({ path, text: `${path} is too long to be shown as an import.` });
      return [];
    }
    walk.room -= length;
    texts.push({ path, text });
    const syntax = host.imports;
    if (syntax?.hops === undefined || !isProse(path)) return [];
    return this.stepsIn(
      walk,
      source,
      remember(this.#references, `${host.kind} ${path}`, () => syntax.find(source)),
    );
  }

  #skip(step: Step, message: string, severity: Severity = 'warning'): void {
    this.#report(step, { ...problem('import-skipped', step.reference.span, message), severity });
  }

  #report({ walk: { root }, file }: Step, found: Problem): void {
    // A link has the problems of its target, which are told once.
    const real = file === root.path ? (root.target ?? file) : file;
    remember(this.problems, `${real} ${found.span.start}`, () => ({ file, ...found }));
  }
}

/** The imports of a linked file can start from the link, or from where its text really is. */
function alsoBeside(target: string, reference: Reference): Reference {
  const { candidates } = referenceTo(reference.text, reference.span, [posix.dirname(target)]);
  return { ...reference, candidates: [...reference.candidates, ...candidates] };
}

/** Whether `other` is a rule that fires wherever this file's does, so that importing it adds nothing to a brief. */
function isSentWith({ rules: [rule] = [] }: CriteriaFile, other: Rule | undefined): boolean {
  if (other?.activation.kind === 'always') return true;
  return (
    other?.scope !== undefined &&
    other.triggers[0]?.text === `${other.scope}/**` &&
    `${rule?.scope ?? ''}/`.startsWith(`${other.scope}/`)
  );
}

/** As a reviewer is to see it. */
function textOf({ path, text }: Source, { dropsComments }: RuleHost): string {
  if (!isProse(path)) return tidy(text);
  const { root, unclosed, bodyStart } = parseFrontmatter(text);
  const body = root?.kind === 'object' && !unclosed ? text.slice(bodyStart) : text;
  return tidy(dropsComments ? withoutComments(body) : body);
}

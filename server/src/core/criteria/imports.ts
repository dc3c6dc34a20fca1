import { posix } from 'node:path';
import type { Config } from '../../generated/config';
import { remember } from '../base/collections';
import { limits } from '../base/limits';
import { type Links, resolveLinks } from '../base/links';
import type { ProblemCode } from '../base/problem-codes';
import { parseFrontmatter } from '../documents/frontmatter';
import { problem, replacement } from '../documents/problems';
import type { RuleHost } from '../formats/criteria-format';
import { formats } from '../formats/criteria-formats';
import { tidy, withoutComments } from '../formats/hosts/prose';
import { judgmentsPath } from '../formats/kit/judgments';
import { PathIndex } from '../globs/path-index';
import type { Criteria, CriteriaFile, Reference, Source } from '../model/criteria';
import type { FileProblem, Fix } from '../model/problem';
import type { ImportedText } from '../model/rule';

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
    return host ? [{ root, host, seen: new Set([root.target ?? root.path]), texts: [] }] : [];
  });
  const follower = new Follower(context);
  let steps = walks.flatMap(walk => follower.stepsIn(walk, walk.root, walk.root.references ?? []));
  for (let hop = 1; steps.length > 0; hop++) steps = await follower.take(steps, hop);

  const expanded = new Map(
    walks.filter(({ texts }) => texts.length > 0).map(({ root, texts }) => [root, texts]),
  );
  const known = new Set(walks.length > 0 ? files.map(({ path }) => path) : []);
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
  readonly #references = new Map<string, readonly Reference[]>();

  constructor(context: ImportContext) {
    this.#context = context;
  }

  stepsIn(
    walk: Walk,
    { path, target = path }: Source & { target?: string },
    references: readonly Reference[],
  ): Step[] {
    // A link's imports start from where its text really is, or else from the link.
    const moved = (reference: Reference): Reference => {
      if (target === path || reference.candidates.length === 0) return reference;
      const real = posix.join(posix.dirname(target), reference.text);
      return real.startsWith('..')
        ? reference
        : { ...reference, candidates: [...reference.candidates, real] };
    };
    const steps = references
      .map(reference => ({ walk, file: path, reference: moved(reference) }))
      .filter(({ reference }) => reference.isPath || reference.candidates.some(each => this.#mayExist(each)));
    const excess = steps[limits.imports];
    if (excess)
      this.#report(
        excess,
        'import-skipped',
        `A file is limited to ${limits.imports} imports, so this and the rest are not sent. Use fewer.`,
      );
    return steps.slice(0, limits.imports);
  }

  /** Takes one hop, and gives the steps of the next. */
  async take(steps: readonly Step[], hop: number): Promise<Step[]> {
    const { read, config } = this.#context;
    const paths = new PathIndex(
      steps.flatMap(({ reference }) => reference.candidates.map(path => this.#real(path) ?? '')),
    );
    const excluded = paths.matchingAny(config.exclude ?? []);
    const contents = await read(paths.paths.filter(path => path !== ''));
    return steps.flatMap(step => {
      const { walk, reference } = step;
      const reals = reference.candidates.flatMap(path => this.#real(path) ?? []);
      if (reals.some(path => excluded.has(path))) return [];
      const path = reals.find(each => contents.get(each) && this.#mayExist(each));
      if (path !== undefined && walk.seen.has(path)) return [];
      if (hop > (walk.host.imports?.hops ?? 1)) {
        const message = `${walk.host.name} follows only ${hop - 1} imports in a row, so ${walk.root.path} does not reach this one. Import it sooner.`;
        if (path !== undefined) this.#report(step, 'import-skipped', message);
        return [];
      }
      this.#protect(step, path);
      const content = path === undefined ? undefined : contents.get(path);
      if (path !== undefined && content) return this.#add(step, path, content, hop);
      if (reference.isPath)
        this.#explainAbsence(
          step,
          reals,
          reals.some(each => contents.get(each)),
        );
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

  #add(step: Step, path: string, content: Content, hop: number): Step[] {
    const { walk } = step;
    const { host, texts } = walk;
    walk.seen.add(path);
    if (path === judgmentsPath || !('text' in content)) {
      const reason = 'reason' in content ? content.reason : 'Judgments are for people only.';
      this.#report(step, 'import-skipped', `${path} is not sent to reviewers. ${reason}`);
      return [];
    }
    const source = { path, text: content.text };
    this.sources.set(path, source.text);
    const text = textOf(source, host);
    if (texts.reduce((length, each) => length + each.text.length, text.length) > limits.importedLength) {
      const message = `The imports of ${walk.root.path} are limited to ${limits.importedLength} characters, so reviewers get only this file's name. Import less.`;
      this.#report(step, 'import-skipped', message);
      texts.push({ path, text: `${path} is too long to be shown here.` });
      return [];
    }
    texts.push({ path, text });
    const { find, hops = 1 } = host.imports ?? {};
    if (!find || !isProse(path) || hop > hops || hops === 1) return [];
    return this.stepsIn(
      walk,
      source,
      remember(this.#references, `${host.kind} ${path}`, () => find(source)),
    );
  }

  #explainAbsence(step: Step, reals: readonly string[], isOnDisk: boolean): void {
    const { file, reference } = step;
    const { tree } = this.#context;
    const [path] = reals;
    // A file outside a repository may have been copied from the project that it is about.
    if (tree.paths.length === 0) return;
    if (path === undefined)
      return this.#report(
        step,
        'import-skipped',
        'This is outside the repository, so it is not sent to reviewers.',
      );
    const inSubmodule = path.split('/').some((_, end, names) => tree.has(names.slice(0, end).join('/')));
    if (isOnDisk || inSubmodule || /\.local\.\w+$/.test(path))
      return this.#report(
        step,
        'import-skipped',
        `Git does not list ${path}, so it is not sent to reviewers.`,
      );
    if (tree.paths.some(each => each.startsWith(`${path.replace(/\/$/, '')}/`))) return;
    const [only, ...others] = tree.paths.filter(each => `/${each}`.endsWith(`/${posix.basename(path)}`));
    const fromRoot = posix.normalize(reference.text);
    const meant = tree.has(fromRoot) ? fromRoot : others.length === 0 ? only : undefined;
    const folder = path.endsWith(fromRoot) ? path.slice(0, -fromRoot.length) : posix.dirname(file);
    const guess = meant && posix.relative(`/${folder}`, `/${meant}`);
    const fixes =
      guess && /^[\w./-]+$/.test(guess)
        ? [replacement(`Change to ${guess}`, reference.span, guess, false)]
        : [];
    this.#report(
      step,
      'import-missing',
      `There is no ${path}. ${guess ? `Did you mean "${guess}"?` : 'Correct the path, or remove it.'}`,
      fixes,
    );
  }

  #report(
    { walk: { root }, file, reference: { span } }: Step,
    code: ProblemCode,
    message: string,
    fixes: readonly Fix[] = [],
  ): void {
    // A link has the problems of its target, which are told once.
    const real = file === root.path ? (root.target ?? file) : file;
    remember(this.problems, `${real} ${span.start}`, () => ({
      file,
      ...problem(code, span, message, ...fixes),
    }));
  }
}

/** As a reviewer is to see it. */
function textOf({ path, text }: Source, { dropsComments }: RuleHost): string {
  if (!isProse(path)) return tidy(text);
  const { root, unclosed, bodyStart } = parseFrontmatter(text);
  const body = root?.kind === 'object' && !unclosed ? text.slice(bodyStart) : text;
  return tidy(dropsComments ? withoutComments(body) : body);
}

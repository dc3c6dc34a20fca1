import { byCodeUnit, lazy } from '../base/collections';
import { configPath } from '../formats/config/config';
import { overlongChains } from '../formats/hosts/agents-chain';
import { withGreptileOverrides } from '../formats/hosts/greptile-overrides';
import { builtinPerspectivePack } from '../formats/packs/perspective-pack';
import { withExemptions } from '../formats/packs/risk-exemptions';
import { builtinTestPack } from '../formats/packs/test-pack';
import { duplicateRuleIds, withoutShadowedSkills } from '../formats/skills/duplicates';
import type { Criteria, CriteriaFile, FileKind, PerspectivePack, TestPack } from '../model/criteria';
import { gatherCases } from './cases';
import { markRepeats } from './constitution';
import { mergePerspectives, newestPacks } from './packs-in-force';

/** What the files lead to by their links and imports. */
type Reach = Pick<Criteria, 'imported' | 'links' | 'linkedFolders' | 'conflicts'>;

const noReach: Reach = { imported: new Map(), links: new Map(), linkedFolders: new Map(), conflicts: [] };

const deferredKeys = ['rules', 'perspectivePacks', 'testPacks', 'riskRules'] as const;
type DeferredKey = (typeof deferredKeys)[number];
const deferred = Symbol('deferred');
interface Deferring {
  readonly [deferred]: { readonly [Key in DeferredKey]: () => Criteria[Key] };
}

// V8 keeps a getter in its old generation. One for each keystroke would hold all that it refers to there.
const getters = Object.fromEntries(
  deferredKeys.map(key => [
    key,
    {
      enumerable: true,
      get(this: Deferring) {
        return this[deferred][key]();
      },
    },
  ]),
);

/** Puts files that were read one by one together. A file that does not load adds nothing, and hides no other. */
export function assembleCriteria(found: readonly CriteriaFile[], reach: Reach = noReach): Criteria {
  const files = found.toSorted((left, right) => byCodeUnit(left.path, right.path));
  const loaded = files.filter(file => file.loads);
  // A broken pack still displaces the built-in one. Falling back would pass off other rules as the team's.
  const lacks = (kind: FileKind): boolean => !files.some(file => file.kind === kind);

  const own = newestPacks(loaded.flatMap(file => file.perspectivePack ?? []));
  const tests = newestPacks(loaded.flatMap(file => file.testPack ?? []));
  const contracts = loaded.flatMap(file => file.cases ?? []);

  // The built-in packs are parsed only on demand, since checking a folder of skills needs neither.
  const inherits = lacks('perspective_pack') || own.chosen.some(pack => pack.extendsBuiltin);
  // A repository that is without the newest built-in perspectives keeps the tests that it always had, too.
  const version = inherits && own.chosen.every(pack => pack.builtinVersion === 2) ? 2 : 1;
  const inherited = (): PerspectivePack[] => (inherits ? [builtinPerspectivePack(version)] : []);
  const perspectives = lazy(() => mergePerspectives(own.chosen, inherited()[0]?.perspectives ?? []));
  const rules = lazy(() => [
    ...perspectives().chosen,
    ...markRepeats(
      withGreptileOverrides(withoutShadowedSkills(loaded.flatMap(file => file.rules ?? [])), files),
      loaded,
    ),
  ]);
  const exemptions = own.chosen.flatMap(pack => pack.riskExemptions);
  const riskRules = lazy(() => [
    ...inherited().flatMap(pack => pack.riskRules.map(rule => withExemptions(rule, exemptions))),
    ...own.chosen.flatMap(pack => pack.riskRules),
  ]);
  const testPacks = (): TestPack[] => (lacks('test_pack') ? [builtinTestPack(version)] : tests.chosen);
  const cases = gatherCases(contracts, contracts.length > 0 ? testPacks() : []);

  const ready = {
    [deferred]: { rules, perspectivePacks: () => [...inherited(), ...own.chosen], testPacks, riskRules },
    imported: reach.imported,
    links: reach.links,
    linkedFolders: reach.linkedFolders,
    config: loaded.find(file => file.path === configPath)?.config ?? {},
    files,
    cases: cases.chosen,
    riskMaps: loaded.flatMap(file => (file.riskMap ? [file.riskMap] : [])),
    conflicts: [
      ...own.conflicts,
      ...(own.chosen.length > 0 ? perspectives().conflicts : []),
      ...tests.conflicts,
      ...duplicateRuleIds(files),
      ...cases.conflicts,
      ...overlongChains(loaded),
      ...reach.conflicts,
    ],
  } satisfies Omit<Criteria, DeferredKey> & Deferring;
  return Object.defineProperties(ready, getters) as typeof ready & Pick<Criteria, DeferredKey>;
}

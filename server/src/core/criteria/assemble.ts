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

  return {
    ...reach,
    config: loaded.find(file => file.path === configPath)?.config ?? {},
    files,
    get rules() {
      return rules();
    },
    get perspectivePacks() {
      return [...inherited(), ...own.chosen];
    },
    get testPacks() {
      return testPacks();
    },
    get riskRules() {
      return riskRules();
    },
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
  };
}

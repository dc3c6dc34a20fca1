import { Refusal } from '../base/refusal';
import { count, oneOf } from '../base/wording';
import { didYouMean } from '../documents/suggestion';
import { builtinPerspectivePack } from '../formats/packs/perspective-pack';
import { builtinTestPack } from '../formats/packs/test-pack';
import type { ChangeClass, Criteria, TestPack, TestPattern } from '../model/criteria';
import type { Rule } from '../model/rule';

const guessesListed = 4;

/** `not_loaded` is in a file with an error. `replaced` is sound, but another pack or entry is used instead. */
export type DefinitionState = 'in_force' | 'not_loaded' | 'replaced';

export type Definition = { readonly standing: DefinitionState } & (
  | { readonly type: 'rule'; readonly entry: Rule }
  | { readonly type: 'change_class'; readonly entry: ChangeClass; readonly pack: TestPack }
  | { readonly type: 'test_pattern'; readonly entry: TestPattern; readonly pack: TestPack }
);

/** Everything with this id or key, in force or not. A built-in entry that is not in force is the last resort. */
export function findDefinitions(criteria: Criteria, name: string): Definition[] {
  const named = (all: readonly Definition[]): Definition[] =>
    all.filter(each => namesOf(each).includes(name));
  const found = named(allDefinitions(criteria));
  return found.length > 0
    ? found
    : named(definitionsOf(builtinPerspectivePack().perspectives, [builtinTestPack()], 'replaced'));
}

export function unknownName(criteria: Criteria, name: string): Refusal {
  const guesses = likelyNames(name, [...new Set(allDefinitions(criteria).flatMap(namesOf))]);
  const unloaded = criteria.files.filter(({ loads }) => !loads).length;
  const sentences = [
    `No rule, test pattern or change class is called "${name}".`,
    guesses.length > 0 ? `Did you mean ${oneOf(guesses)}?` : '"sluice preview --verbose" lists the rules.',
    unloaded > 0 && `It may be in the ${count(unloaded, 'file')} that did not load: run "sluice check".`,
    !name.includes('#') && `For a file that does not exist yet, write "./${name}".`,
  ];
  return new Refusal('unknown_rule', sentences.filter(Boolean).join(' '));
}

/** The start of an id says more than its spelling does: "P-03" means "P-03a", though "P-01" is as near. */
function likelyNames(typed: string, names: readonly string[]): string[] {
  const longer = names.filter(name => name.toLowerCase().startsWith(typed.toLowerCase()));
  if (longer.length > 0 && longer.length <= guessesListed) return longer;
  const guess = didYouMean(typed, names);
  return guess ? [guess.text] : [];
}

function namesOf(definition: Definition): string[] {
  return definition.type === 'rule' ? [definition.entry.id, definition.entry.key] : [definition.entry.id];
}

function allDefinitions({ rules, testPacks, files }: Criteria): Definition[] {
  const inForce = new Set([...rules, ...testPacks]);
  // A host's rule can be in force with changes that other files make to it.
  const keys = new Set(
    rules.flatMap(({ kind, key }) => (kind === 'perspective' || kind === 'skill' ? [] : key)),
  );
  const others = files.flatMap(({ path, loads, rules: own = [], perspectivePack, testPack }) =>
    definitionsOf(
      [...own, ...(perspectivePack?.perspectives ?? [])].filter(
        rule => !inForce.has(rule) && !keys.has(rule.key),
      ),
      testPack && !inForce.has(testPack) ? [testPack] : [],
      loads ? 'replaced' : 'not_loaded',
    ).filter(({ entry }) => !loads || entry.file === path),
  );
  return [...definitionsOf(rules, testPacks, 'in_force'), ...others];
}

function definitionsOf(
  rules: readonly Rule[],
  packs: readonly TestPack[],
  standing: DefinitionState,
): Definition[] {
  return [
    ...rules.map((entry): Definition => ({ type: 'rule', entry, standing })),
    ...packs.flatMap(pack => [
      ...pack.classes.map((entry): Definition => ({ type: 'change_class', entry, pack, standing })),
      ...pack.patterns.map((entry): Definition => ({ type: 'test_pattern', entry, pack, standing })),
    ]),
  ];
}

/** The file whose errors or conflicts decide whether a definition is in force. An inherited entry shares its pack's. */
export function homeOf(definition: Definition): string {
  return definition.type === 'rule' ? definition.entry.file : definition.pack.file;
}

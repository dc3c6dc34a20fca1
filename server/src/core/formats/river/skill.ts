import { schema as riverSchema, validate } from '../../../generated/river-skill';
import { type HostFields, checkFields, mapFields, withSeverity } from '../../documents/host-fields';
import { problem } from '../../documents/problems';
import { missingKey } from '../../documents/schema-problems';
import { contentSpan, fieldOf, isString, propertyOf, stringOf, stringsOf } from '../../documents/tree';
import type { Source } from '../../model/criteria';
import type { Problem } from '../../model/problem';
import type { Activation, VerifyCommand } from '../../model/rule';
import type { Node, ObjectNode } from '../../model/syntax';
import type { HostSkill, Profile } from '../skills/profile';
import { notPortable, withRiskFields } from '../skills/risk-fields';
import { inSkippedFolder } from './discovery';
import { type Phases, categories, readPhases } from './phases';
import { type SkillGlobs, holdsGlob, readSkillGlobs, triggerKeys } from './skill-globs';

const host: HostFields = {
  schema: withRiskFields(riverSchema),
  validate,
  invalid: 'error',
  unknown: 'error',
  unknownAdvice: 'A skill that has it is rejected by River 1.15. Remove it, or move it under "metadata".',
};

const uniqueLists = ['tags', 'inputContext', 'outputKind', 'dependencies'];

export const droppedAsAgent: Activation = {
  kind: 'never',
  reason: 'It is tagged "agent", and River leaves agent skills out of reviews.',
};

export const riverProfile: Profile = { schema: host.schema, read: readRiverSkill };

export function looksLikeRiver(fields: ObjectNode): boolean {
  const has = (key: string): boolean => propertyOf(fields, key) !== undefined;
  if (!has('id')) return has('applyTo') && (has('phase') || has('category'));
  // One of River's phases gives away a skill whose "applyTo" is missing or misspelt.
  const phased = ['phase', 'category'].some(key => categories.includes(stringOf(fields, key)?.value ?? ''));
  return phased || triggerKeys.some(key => has(key) || propertyOf(fieldOf(fields, 'trigger'), key));
}

function readRiverSkill(source: Source, fields: ObjectNode): HostSkill {
  const globs = readSkillGlobs(source, fields);
  const phases = readPhases(source, fields);
  const normalised = mapFields(fields, (key, value) => normalise(key, value, globs, phases));
  const stated = (key: string): boolean => propertyOf(normalised, key) !== undefined;
  const problems = [
    ...checkFields(source.text, normalised, host),
    ...(globs.chosen || stated('applyTo') ? [] : missingKey(fields, 'applyTo', host.schema)),
    ...(phases.category || stated('category') || stated('phase')
      ? []
      : missingKey(fields, 'category', host.schema)),
    ...uniqueLists.flatMap(key => repeatedItems(fields, key)),
    ...discarded(source.text, fields, phases),
    ...globs.problems,
    ...phases.problems,
    ...notPortable(fields, 'River 1.15 rejects a skill that has it'),
  ];
  return {
    ...globs,
    problems,
    activation: activationOf(source.path, fields),
    verify: deterministicGate(source, fieldOf(fields, 'deterministicGate')),
    river: { phases: phases.phases, contexts: stringsOf(fields, 'inputContext').map(({ value }) => value) },
  };
}

/** River tidies a skill before it validates it. This gives what is left of a value for the schema to refuse. */
function normalise(key: string, value: Node, { chosen }: SkillGlobs, phases: Phases): Node | undefined {
  switch (key) {
    case 'applyTo':
      return chosen && (chosen.value !== value || holdsGlob(value)) ? undefined : value;
    case 'path_patterns':
      return undefined;
    case 'trigger':
      return value.kind === 'object' ? undefined : value;
    case 'category':
      return phases.category === undefined ? value : undefined;
    case 'phase':
      return phases.refused;
    case 'priority':
      return isString(value) ? undefined : value;
    case 'dependencies': {
      if (value.kind !== 'array') return value;
      const items = value.items.filter(item => !(isString(item) && /^custom:./.test(item.value)));
      return items.length === 0 && value.items.length > 0 ? undefined : { ...value, items };
    }
    default:
      return value;
  }
}

/** The mistakes that River tidies away in silence: the skill loads, but not as its author meant. */
function discarded(text: string, fields: ObjectNode, { category }: Phases): Problem[] {
  const lost = mapFields(fields, (key, value) => {
    if (key === 'trigger' && value.kind === 'object')
      return mapFields(value, (name, inner) =>
        name === 'phase' || triggerKeys.includes(name) ? undefined : inner,
      );
    const replaced =
      key === 'category' && category !== undefined && !(isString(value) && value.value === category);
    const deleted = key === 'priority' && isString(value) && !Number.isFinite(Number(value.value));
    return replaced || deleted ? value : undefined;
  });
  if (lost.properties.length === 0) return [];
  const problems = checkFields(text, lost, { ...host, unknownAdvice: 'River ignores it. Remove it.' });
  return withSeverity(
    'warning',
    problems.filter(({ code }) => code !== 'missing-key'),
  );
}

function repeatedItems(fields: ObjectNode, key: string): Problem[] {
  const seen = new Set<string>();
  return stringsOf(fields, key)
    .filter(({ value }) => seen.size === seen.add(value).size)
    .map(({ span, value }) => problem('invalid-value', span, `"${value}" is in "${key}" twice. Remove one.`));
}

function activationOf(path: string, fields: ObjectNode): Activation {
  const tags = stringsOf(fields, 'tags').map(({ value }) => value);
  if (tags.includes('agent')) return droppedAsAgent;
  if (tags.includes('routing'))
    return {
      kind: 'never',
      reason: 'It is tagged "routing", so it points to other skills and reviews nothing itself.',
    };
  if (inSkippedFolder(path))
    return {
      kind: 'never',
      reason:
        'River does not look for skills in folders of fixtures, references or prompts, or in hidden ones.',
    };
  return { kind: 'paths' };
}

function deterministicGate({ path, text }: Source, gate: Node | undefined): VerifyCommand[] {
  const command = stringOf(gate, 'command');
  if (!command) return [];
  return [
    {
      file: path,
      span: contentSpan(text, command),
      type: 'shell',
      command: command.value,
      ...(fieldOf(gate, 'args') && { args: stringsOf(gate, 'args').map(({ value }) => value) }),
      blocking: stringOf(gate, 'failSeverity')?.value !== 'bypass_warning',
    },
  ];
}

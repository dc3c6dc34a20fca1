import * as cline from '../../../generated/cline-rule';
import * as continueRule from '../../../generated/continue-rule';
import * as kiro from '../../../generated/kiro-steering';
import * as windsurf from '../../../generated/windsurf-rule';
import type { HostFields } from '../../documents/host-fields';
import { fieldOf, isString, stringOf } from '../../documents/tree';
import { bareNameAnywhere, literalStart } from '../../globs/host-globs';
import type { Activation } from '../../model/rule';
import type { ObjectNode } from '../../model/syntax';
import { type RuleFields, always, byPaths, never } from './fields-reader';

const globKeys = ['applyTo', 'fileMatchPattern', 'globs', 'paths'];

function keysOf(
  host: string,
  known: Pick<HostFields, 'schema' | 'validate'>,
  globsKey: string,
): Pick<RuleFields, 'fields' | 'globsKey'> {
  const synonyms = new Map(globKeys.map(key => [key, globsKey]));
  const { schema, validate } = known;
  const unknownAdvice = `${host} ignores it, unless it is newer than Sluice. Remove it.`;
  return {
    globsKey,
    fields: { schema, validate, invalid: 'warning', unknown: 'warning', unknownAdvice, synonyms },
  };
}

const noNegation = (host: string): string =>
  `${host} documents no "!" here, so do not count on it to exclude. List only the paths you want.`;

const byDescription = 'The agent picks it by its description, so no path fires it.';
const byMention = 'It applies only when a person mentions it.';

/** For a host in which one key names the mode. What it makes of a mode that is unknown or lacks its globs is unconfirmed. */
function byMode(
  key: string,
  modes: Readonly<Record<string, Activation>>,
  unset?: Activation,
): RuleFields['activation'] {
  return (fields, hasGlobs) => {
    const value = stringOf(fields, key)?.value;
    const mode = value === undefined ? unset : Object.hasOwn(modes, value) ? modes[value] : undefined;
    if (mode === byPaths && !hasGlobs)
      return always(`"${key}" asks for globs and it has none, so it is assumed to be always on.`);
    if (mode) return mode;
    const doubt = `It has no known "${key}", so`;
    return hasGlobs
      ? { kind: 'paths', reason: `${doubt} its globs are assumed to decide.` }
      : always(`${doubt} it is assumed to be always on.`);
  };
}

export const windsurfFields: RuleFields = {
  kind: 'windsurf',
  ...keysOf('Windsurf', windsurf, 'globs'),
  dialect: { commas: 'separate', translate: bareNameAnywhere, negation: noNegation('Windsurf'), bare: true },
  activation: byMode('trigger', {
    always_on: always('"trigger" is always_on.'),
    glob: byPaths,
    model_decision: never(byDescription),
    manual: never(byMention),
  }),
};

export const kiroFields: RuleFields = {
  kind: 'kiro',
  ...keysOf('Kiro', kiro, 'fileMatchPattern'),
  dialect: { commas: 'separate', translate: bareNameAnywhere, negation: noNegation('Kiro') },
  activation: byMode(
    'inclusion',
    {
      always: always('"inclusion" is always.'),
      fileMatch: byPaths,
      auto: never(byDescription),
      manual: never(byMention),
    },
    always('It has no "inclusion", so Kiro always loads it.'),
  ),
};

export const clineFields: RuleFields = {
  kind: 'cline',
  ...keysOf('Cline', cline, 'paths'),
  dialect: { commas: 'literal', translate: literalStart, negation: noNegation('Cline'), trims: true },
  activation(fields, hasGlobs) {
    const paths = fieldOf(fields, 'paths');
    if (paths?.kind !== 'array' || !paths.items.every(isString))
      return always('It has no list of "paths", so Cline always loads it.');
    return hasGlobs ? byPaths : never('Its list of "paths" is empty.');
  },
};

function flag(fields: ObjectNode, key: string): unknown {
  const node = fieldOf(fields, key);
  return node?.kind === 'scalar' ? node.value : undefined;
}

export const continueFields: RuleFields = {
  kind: 'continue',
  ...keysOf('Continue', continueRule, 'globs'),
  dialect: { commas: 'literal', translate: text => bareNameAnywhere(text.replace(/^!/, '')) },
  activation(fields, hasGlobs) {
    if (flag(fields, 'invokable') === true) return never(byMention);
    if (flag(fields, 'alwaysApply') === true) return always('"alwaysApply" is true.');
    const untried = fieldOf(fields, 'regex') && 'Sluice does not try its "regex", so the path decides alone.';
    if (hasGlobs) return untried ? { kind: 'paths', reason: untried } : byPaths;
    if (untried) return always(untried);
    return flag(fields, 'alwaysApply') === false
      ? never(fieldOf(fields, 'description') ? byDescription : byMention)
      : always('It has no globs, so Continue always loads it.');
  },
};

/** A `rules.md` beside the code. Continue tries its globs at any depth below it. */
export const colocatedFields: RuleFields = {
  ...continueFields,
  dialect: { commas: 'literal', translate: text => text.replace(/^!?(?:\*\*\/)?/, '**/') },
};

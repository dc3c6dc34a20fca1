import { schema, validate } from '../../../generated/cursor-rule';
import { parseFrontmatter } from '../../documents/frontmatter';
import { type HostFields, checkFields } from '../../documents/host-fields';
import { problem } from '../../documents/problems';
import { fieldOf, propertyOf } from '../../documents/tree';
import { type Dialect, bareNameAnywhere, readGlobs } from '../../globs/host-globs';
import type { Activation } from '../../model/rule';
import type { ObjectNode } from '../../model/syntax';
import { hostFormat } from '../hosts/host-format';
import { mentions } from '../hosts/import-syntax';
import { filledFields, markdownRule } from '../markdown-rule';

const host: HostFields = {
  schema,
  validate,
  invalid: 'warning',
  unknown: 'warning',
  unknownAdvice: 'Cursor reads only "description", "globs" and "alwaysApply". Remove it.',
  synonyms: new Map([
    ['paths', 'globs'],
    ['applyTo', 'globs'],
  ]),
};

const dialect: Dialect = {
  commas: 'separate',
  translate: bareNameAnywhere,
  negation:
    'Cursor documents no "!" in "globs", so do not count on it to exclude. List only the paths you want.',
  bare: true,
};

export const cursorFormat = hostFormat({
  kind: 'cursor',
  name: 'Cursor',
  locations: ['**/.cursor/rules/**/*.mdc'],
  imports: mentions,
  endings: ['**/*.mdc'],
  read(source) {
    const parsed = parseFrontmatter(source.text);
    // Cursor writes values without quotes and reads them back, so its frontmatter need not be YAML.
    const frontmatter = {
      ...parsed,
      problems: parsed.problems.filter(({ code }) => code !== 'yaml-needs-quotes'),
    };
    const fields = filledFields(frontmatter);
    const triggers = readGlobs(source, fieldOf(fields, 'globs'), dialect);
    const activation = activationOf(fields, triggers.globs.length > 0);

    const problems = checkFields(source.text, fields, host);
    const globsKey = propertyOf(fields, 'globs')?.key;
    const narrow =
      triggers.globs.length > 0 && !triggers.globs.some(({ text }) => /^(?:\*\*\/)?\*\*?$/.test(text));
    if (globsKey && narrow && activation.kind === 'always') {
      const message =
        '"alwaysApply: true" wins, so these globs limit nothing. Set it to false, or remove them.';
      problems.push(problem('globs-ignored', globsKey.span, message));
    }
    return markdownRule(source, frontmatter, { kind: 'cursor', schema, triggers, activation, problems });
  },
});

function activationOf(fields: ObjectNode, hasGlobs: boolean): Activation {
  const always = fieldOf(fields, 'alwaysApply');
  if (always?.kind === 'scalar' && always.value === true)
    return { kind: 'always', reason: '"alwaysApply" is true.' };
  if (hasGlobs) return { kind: 'paths' };
  const otherwise = fieldOf(fields, 'description')
    ? 'The agent picks it by its description.'
    : 'It applies only when a person mentions it.';
  return { kind: 'never', reason: `It has no globs, so no path fires it. ${otherwise}` };
}

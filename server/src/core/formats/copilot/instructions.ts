import { schema, validate } from '../../../generated/copilot-instructions';
import { parseFrontmatter } from '../../documents/frontmatter';
import { type HostFields, checkFields, mapFields } from '../../documents/host-fields';
import { problem } from '../../documents/problems';
import { fieldOf, isString, propertyOf } from '../../documents/tree';
import { cutByComment, joinList } from '../../documents/yaml-quoting';
import { type Dialect, literalStart, readGlobs } from '../../globs/host-globs';
import type { Problem } from '../../model/problem';
import type { Activation } from '../../model/rule';
import type { Node, Property } from '../../model/syntax';
import { hostFormat } from '../hosts/host-format';
import { filledFields, markdownRule } from '../markdown-rule';
import { anchoringProblems } from './anchoring';

const host: HostFields = {
  schema,
  validate,
  invalid: 'warning',
  unknown: 'warning',
  unknownAdvice: 'Copilot ignores it. Remove it.',
  synonyms: new Map([
    ['globs', 'applyTo'],
    ['paths', 'applyTo'],
  ]),
};

const dialect: Dialect = {
  commas: 'separate',
  translate: literalStart,
  negation: 'Copilot has no "!" in "applyTo", so this excludes nothing. List only the paths you want.',
};

export const copilotFormat = hostFormat({
  kind: 'copilot',
  name: 'Copilot',
  locations: ['.github/instructions/**/*.instructions.md'],
  endings: ['**/*.instructions.md'],
  read(source) {
    const { text } = source;
    const frontmatter = parseFrontmatter(text);
    const fields = filledFields(frontmatter);
    const applyTo = propertyOf(fields, 'applyTo');
    const triggers = readGlobs(source, applyTo?.value, dialect);
    const excluded = agentsIn(fieldOf(fields, 'excludeAgent'));
    const checked = mapFields(fields, (key, value) => {
      if (value.kind !== 'array') return value;
      if (key === 'excludeAgent') return excluded.find(agent => !isKnownAgent(agent));
      return key === 'applyTo' ? undefined : value;
    });
    return markdownRule(source, frontmatter, {
      kind: 'copilot',
      schema,
      triggers,
      activation: activationOf(triggers.globs.length > 0, excluded),
      problems: [
        ...checkFields(text, checked, host),
        ...(applyTo ? listedGlobs(text, applyTo) : []),
        ...anchoringProblems(text, applyTo?.value, triggers),
        ...cutByComment(text, frontmatter.root, ['description']),
      ],
    });
  },
});

function agentsIn(node: Node | undefined): readonly Node[] {
  return node?.kind === 'array' ? node.items : node ? [node] : [];
}

function isKnownAgent(agent: Node): boolean {
  return isString(agent) && schema.properties?.excludeAgent?.enum?.includes(agent.value) === true;
}

function activationOf(hasGlobs: boolean, excluded: readonly Node[]): Activation {
  if (excluded.some(agent => isString(agent) && agent.value === 'code-review'))
    return { kind: 'never', reason: '"excludeAgent" keeps it out of code review.' };
  return hasGlobs
    ? { kind: 'paths' }
    : { kind: 'never', reason: 'It has no "applyTo", so no path attaches it.' };
}

function listedGlobs(text: string, applyTo: Property): Problem[] {
  if (applyTo.value.kind !== 'array') return [];
  const message =
    'Some versions of Copilot discard a list in "applyTo". Write one text, with commas between its globs.';
  return [
    {
      ...problem('wrong-type', applyTo.key.span, message, ...joinList(text, applyTo, ', ')),
      severity: 'warning',
    },
  ];
}

import { schema as claudeSchema, validate } from '../../../generated/claude-code-skill';
import { type HostFields, checkFields, isEmpty, mapFields, tooLong } from '../../documents/host-fields';
import { problem } from '../../documents/problems';
import { fieldOf, stringOf } from '../../documents/tree';
import { addQuotes } from '../../documents/yaml-quoting';
import { readGlobs } from '../../globs/host-globs';
import type { Problem } from '../../model/problem';
import type { Activation } from '../../model/rule';
import type { Node } from '../../model/syntax';
import { claudeDialect, pathsSynonyms } from '../claude-rules/dialect';
import { type Profile, noGlobs } from './profile';
import { withRiskFields } from './risk-fields';

const listingLength = 1536;

const host: HostFields = {
  schema: withRiskFields(claudeSchema),
  validate,
  invalid: 'warning',
  unknown: 'warning',
  unknownAdvice:
    'Claude Code ignores it, unless it is newer than Sluice. Remove it, or move it under "metadata".',
  synonyms: pathsSynonyms,
};

const manualOnly: Activation = {
  kind: 'never',
  reason: '"disable-model-invocation" is set, so it runs only when a person calls it.',
};

/** Claude Code, where every field is optional. */
export const claudeCodeProfile: Profile = {
  schema: host.schema,
  read(source, written) {
    const hint = bracketedHint(source.text, fieldOf(written, 'argument-hint'));
    const fields = mapFields(written, (key, value) => {
      if (isEmpty(value) || (key === 'argument-hint' && hint.length > 0)) return undefined;
      return claudeSchema.properties?.[key]?.type === 'boolean' ? asBoolean(value) : value;
    });
    const triggers = readGlobs(source, fieldOf(fields, 'paths'), claudeDialect);
    const whenToUse = Array.from(stringOf(fields, 'when_to_use')?.value ?? '').length;
    const beside = whenToUse > 0 ? 'beside "when_to_use" ' : '';
    const problems = [
      ...hint,
      ...checkFields(source.text, fields, host),
      ...tooLong(
        fields,
        'description',
        Math.max(listingLength - whenToUse, 0),
        `${beside}the skill listing shows only`,
      ),
    ];
    const manual = fieldOf(fields, 'disable-model-invocation');
    if (manual?.kind === 'scalar' && manual.value === true)
      return { problems, triggers, activation: manualOnly };
    return { problems, triggers, activation: triggers.usable.length > 0 ? { kind: 'paths' } : noGlobs };
  },
};

function asBoolean(node: Node): Node {
  if (node.kind !== 'scalar') return node;
  if (/^(?:true|yes|on|1)$/i.test(String(node.value))) return { ...node, value: true };
  return /^(?:false|no|off|0)$/i.test(String(node.value)) ? { ...node, value: false } : node;
}

function bracketedHint(text: string, hint: Node | undefined): Problem[] {
  if (hint?.kind !== 'array') return [];
  const written = text.slice(hint.span.start, hint.span.end);
  if (!/^\[.*\]$/.test(written)) return [];
  const message =
    'YAML reads these brackets as a list, and "argument-hint" is text. Put the value in quotes.';
  const fix = addQuotes(hint.span, written);
  return [{ ...problem('wrong-type', hint.span, message, fix), severity: 'warning' }];
}

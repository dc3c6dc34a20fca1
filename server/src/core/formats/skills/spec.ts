import { schema as specSchema, validate } from '../../../generated/spec-skill';
import { type HostFields, checkFields, tooLong, withSeverity } from '../../documents/host-fields';
import { problem, replacement } from '../../documents/problems';
import { contentSpan, propertyOf, stringOf } from '../../documents/tree';
import { joinList } from '../../documents/yaml-quoting';
import type { Source } from '../../model/criteria';
import type { Fix, Problem } from '../../model/problem';
import type { ObjectNode } from '../../model/syntax';
import { type Profile, folderOf, noGlobs } from './profile';
import { notPortable, withRiskFields } from './risk-fields';

const host: HostFields = {
  schema: withRiskFields(specSchema),
  validate,
  invalid: 'error',
  unknown: 'warning',
  unknownAdvice: 'The official validator and uploads reject it. Remove it, or move it under "metadata".',
};

/** The Agent Skills specification. Its clients skip a skill only for its name, description or YAML. */
export const specProfile: Profile = {
  schema: host.schema,
  read(source, fields) {
    const optional = fields.properties.filter(({ key }) => !specSchema.required?.includes(key.value));
    const inOptional = ({ code, span }: Problem): boolean =>
      code === 'wrong-type' &&
      optional.some(({ key, value }) => key.span.start <= span.start && span.end <= value.span.end);
    const checked = checkFields(source.text, fields, host);
    const tools = propertyOf(fields, 'allowed-tools');
    const withJoin = (found: Problem): Problem =>
      found.span === tools?.key.span ? { ...found, fixes: joinList(source.text, tools, ' ') } : found;
    const problems = [
      ...checked.filter(each => !inOptional(each)),
      ...withSeverity('warning', checked.filter(inOptional).map(withJoin)),
      ...nameProblems(source, fields),
      ...tooLong(fields, 'name', 64, 'the specification allows'),
      ...tooLong(fields, 'description', 1024, 'the specification allows'),
      ...tooLong(fields, 'compatibility', 500, 'the specification allows'),
      ...notPortable(fields, 'the official validator rejects it'),
    ];
    return { problems, activation: propertyOf(fields, 'applyTo') ? notRiver : noGlobs };
  },
};

const notRiver = {
  kind: 'never',
  reason: '"applyTo" counts only in a River skill. Add "id" and "category" to make it one.',
} as const;

function isWellFormed(name: string): boolean {
  if (/^[a-z\d]+(?:-[a-z\d]+)*$/.test(name)) return true;
  return name === name.toLowerCase() && name.split('-').every(word => /^[\p{L}\p{N}]+$/u.test(word));
}

function nameProblems({ path, text }: Source, fields: ObjectNode): Problem[] {
  const node = stringOf(fields, 'name');
  if (!node || node.value.trim() === '') return [];
  const name = node.value.trim().normalize('NFKC');
  const folder = folderOf(path)?.normalize('NFKC');
  const span = contentSpan(text, node);
  // Other files may call the skill by its name, so a person decides.
  const rename = (to: string): Fix[] =>
    isWellFormed(to) ? [replacement(`Change to "${to}"`, span, to, false)] : [];

  if (!isWellFormed(name)) {
    const words = name.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
    const fixes = [...rename(folder ?? ''), ...rename(words.join('-'))].slice(0, 1);
    const message = 'A name is lowercase letters and digits, with single hyphens between words.';
    return [problem('skill-name-format', span, message, ...fixes)];
  }
  if (folder === undefined || folder === name) return [];
  const message = `The name must equal its folder's, "${folder}". Rename one of them.`;
  return [problem('skill-name-mismatch', span, message, ...rename(folder))];
}

import { schema as riskSchema, validate } from '../../../generated/skill-risk';
import { type RiskLevel, riskLevels } from '../../base/levels';
import { type HostFields, checkFields, mapFields } from '../../documents/host-fields';
import { problem } from '../../documents/problems';
import { didYouMean } from '../../documents/suggestion';
import { contentSpan, fieldOf, isString, propertyOf, stringOf, stringsOf } from '../../documents/tree';
import type { Source } from '../../model/criteria';
import type { Problem } from '../../model/problem';
import type { Guidance, VerifyCommand } from '../../model/rule';
import type { JsonSchema, Node, ObjectNode } from '../../model/syntax';
import { type Body, readShortForm } from './short-form';

export interface RiskFields {
  readonly problems: readonly Problem[];
  readonly riskLevel?: RiskLevel;
  readonly guidance: Guidance;
  readonly verify: readonly VerifyCommand[];
}

const topLevelKeys = ['riskLevel', 'rule'];
const guidanceKeys = ['priorities', 'prohibited', 'stopConditions', 'exceptions'] as const;
const verifyTypes = ['shell', 'unit-test', 'e2e'] as const;

const host: HostFields = {
  schema: riskSchema,
  validate,
  invalid: 'warning',
  unknown: 'warning',
  unknownAdvice: 'Sluice ignores it. Remove it.',
};

/** A host's schema with Sluice's own fields added. */
export function withRiskFields(schema: JsonSchema): JsonSchema {
  const metadata = { ...riskSchema.properties?.metadata, ...schema.properties?.metadata };
  return { ...schema, properties: { ...schema.properties, ...riskSchema.properties, metadata } };
}

/** The same fields with nothing inside `rule`, which is for `readRiskFields` to check and not for a host. */
export function withRuleEmptied(fields: ObjectNode): ObjectNode {
  return mapFields(fields, (key, value) =>
    key === 'rule' && value.kind === 'object' ? { ...value, properties: [] } : value,
  );
}

export function notPortable(fields: ObjectNode, rejection: string): Problem[] {
  return fields.properties
    .filter(({ key }) => topLevelKeys.includes(key.value))
    .map(({ key }) => {
      const portable =
        key.value === 'rule' ? 'write "Stop:" and "Verify:" lines in the body' : 'move it under "metadata"';
      const message = `Sluice reads "${key.value}", but ${rejection}. To share this skill, ${portable}.`;
      return problem('risk-field-not-portable', key.span, message);
    });
}

/** Reads `riskLevel`, `rule` and, in a skill that declares a level, the short form in its body. */
export function readRiskFields(source: Source, fields: ObjectNode, body: Body): RiskFields {
  const declared = fieldOf(fields, 'riskLevel') ?? fieldOf(fieldOf(fields, 'metadata'), 'riskLevel');
  const rule = fieldOf(fields, 'rule');
  if (!declared && !rule) return { problems: [], guidance: {}, verify: [] };

  const own = mapFields(fields, (key, value) =>
    key !== 'metadata' || value.kind === 'object' ? value : undefined,
  );
  const problems = checkFields(source.text, own, host);
  const short = declared && readShortForm(source, body);
  const guidance: Guidance = Object.fromEntries(
    guidanceKeys
      .map(key => [key, [...textsOf(rule, key), ...(short?.[key] ?? [])]] as const)
      .filter(([, texts]) => texts.length > 0),
  );
  const verify = [...verifyField(source, fieldOf(rule, 'verify')), ...(short?.verify ?? [])];

  // A slip such as "cliff" is reported above, and must not lower the risk in the meantime.
  const guess = isString(declared) ? didYouMean(declared.value, riskLevels) : undefined;
  const riskLevel = riskLevels.find(level => guess?.certain && level === guess.text);
  if (
    declared &&
    riskLevel === 'Cliff' &&
    !guidance.stopConditions &&
    !verify.some(({ blocking }) => blocking)
  ) {
    const message =
      'Nothing in this Cliff skill can stop a change. Add a line "Verify: COMMAND (blocking)" or "Stop: CONDITION" to its body.';
    problems.push(problem('cliff-without-check', declared.span, message));
  }
  return { problems, guidance, verify, ...(riskLevel && { riskLevel }) };
}

function textsOf(rule: Node | undefined, key: string): string[] {
  const single = stringOf(rule, key);
  return (single ? [single] : stringsOf(rule, key)).map(({ value }) => value);
}

function verifyField({ path, text }: Source, verify: Node | undefined): VerifyCommand[] {
  const command = stringOf(verify, 'command');
  if (!command || command.value.trim() === '') return [];
  const type = verifyTypes.find(each => each === stringOf(verify, 'type')?.value) ?? 'shell';
  const flag = propertyOf(verify, 'blocking')?.value;
  // A malformed flag, such as "yes", errs towards blocking.
  const blocking = flag?.kind === 'scalar' && !/^(?:false|no|null)$/i.test(String(flag.value));
  return [{ file: path, span: contentSpan(text, command), type, command: command.value.trim(), blocking }];
}

import { schema as claudeSchema } from '../../../generated/claude-code-skill';
import { schema as specSchema } from '../../../generated/spec-skill';
import { startOfFile } from '../../base/span';
import { fenceProblems, parseFrontmatter } from '../../documents/frontmatter';
import { fieldsOf, notFields, settleProblems, tolerated } from '../../documents/host-fields';
import { problem } from '../../documents/problems';
import { contentSpan, fieldOf, stringOf } from '../../documents/tree';
import { parseYaml } from '../../documents/yaml';
import { cutByComment } from '../../documents/yaml-quoting';
import type { ParsedFile, ReadOptions, SkillProfile, Source } from '../../model/criteria';
import type { Problem } from '../../model/problem';
import type { Rule } from '../../model/rule';
import type { Node, ObjectNode } from '../../model/syntax';
import { type CriteriaFormat, ruleKey } from '../criteria-format';
import { discoverRiverSkills, onlyRiverReads } from '../river/discovery';
import { looksLikeRiver, riverProfile } from '../river/skill';
import { claudeCodeProfile } from './claude-code';
import { type Profile, folderOf } from './profile';
import { readRiskFields, withRuleEmptied } from './risk-fields';
import type { Body } from './short-form';
import { specProfile } from './spec';

export const skillFormat: CriteriaFormat = {
  kind: 'skill',
  locations: ['**/SKILL.md'],
  endings: ['**/SKILL.md', '**/skill.{md,yaml,yml}'],
  discover: discoverRiverSkills,
  read: readSkill,
};

const profiles: Readonly<Record<SkillProfile, Profile>> = {
  river: riverProfile,
  spec: specProfile,
  'claude-code': claudeCodeProfile,
};

/** A skill file taken apart, before any host's rules apply to its fields. */
interface SkillDocument {
  readonly profile: SkillProfile;
  readonly root: Node | undefined;
  readonly fields: ObjectNode;
  /** Whether the fields are under `metadata`, as a YAML skill may have them. */
  readonly nested: boolean;
  readonly body: Body;
  readonly problems: readonly Problem[];
}

function readSkill(source: Source, options: ReadOptions): ParsedFile {
  const { path, text } = source;
  const document = /\.ya?ml$/i.test(path) ? yamlSkill(text) : markdownSkill(source, options);
  const { profile, fields, body } = document;
  const { schema, read } = profiles[profile];
  const host = read(source, withRuleEmptied(fields));
  const risk = readRiskFields(source, fields, body);
  const lists = [host.triggers, host.excludes, ...(host.ignored ?? [])].filter(list => list !== undefined);

  const named = [stringOf(fields, 'id'), stringOf(fields, 'name')].find(node => node?.value.trim());
  const id = named?.value.trim() ?? folderOf(path) ?? path;
  const description = stringOf(fields, 'description')?.value.trim();
  const verify = [...(host.verify ?? []), ...risk.verify];
  const rule: Rule = {
    key: ruleKey('skill', path, id),
    id,
    kind: 'skill',
    name: stringOf(fields, 'name')?.value.trim() || id,
    file: path,
    span: named ? contentSpan(text, named) : startOfFile,
    triggers: host.triggers?.usable ?? [],
    excludes: host.excludes?.usable ?? [],
    activation: host.activation,
    guidance: { ...(description && { description }), body: body.text.trim(), ...risk.guidance },
    ...(risk.riskLevel && { riskLevel: risk.riskLevel }),
    ...(verify.length > 0 && { verify }),
    ...(host.river && { river: host.river }),
  };
  return {
    profile,
    rules: [rule],
    globs: lists.flatMap(list =>
      list === host.excludes ? list.globs.map(glob => ({ ...glob, isExclusion: true })) : list.globs,
    ),
    syntax: {
      language: 'yaml',
      root: document.root,
      schema: document.nested ? { ...schema, required: [], properties: { metadata: schema } } : schema,
    },
    problems: settleProblems(document.problems, [
      ...host.problems,
      ...risk.problems,
      ...lists.flatMap(list => list.problems),
      ...cutByComment(text, fields, ['description', 'when_to_use']),
    ]),
  };
}

function markdownSkill({ path, text }: Source, options: ReadOptions): SkillDocument {
  const frontmatter = parseFrontmatter(text);
  const { root, opening, bodyStart } = frontmatter;
  const fields = fieldsOf(root, opening);
  const profile = options.profile ?? inferProfile(path, fields, options.inPlugin);
  const problems = [
    ...fenceProblems(text, frontmatter, profile === 'river'),
    ...(frontmatter.problems.length > 0 ? frontmatter.problems : notFields(root)),
  ];
  if (!opening && profile !== 'claude-code') problems.push(missingFrontmatter(text, profile));
  const body = { text: text.slice(bodyStart), span: { start: bodyStart, end: text.length } };
  // Claude Code loads a skill whatever its frontmatter is like.
  return {
    profile,
    root,
    fields,
    nested: false,
    body,
    problems: profile === 'claude-code' ? tolerated(problems) : problems,
  };
}

function missingFrontmatter(text: string, profile: SkillProfile): Problem {
  const start = Number(text.startsWith('\uFEFF'));
  const span = { start, end: start + text.slice(start).search(/[\r\n]|$/) };
  const notASkill = profile === 'river' ? ' If this file is not a skill, start its name with "_".' : '';
  const message = `A skill starts with its fields between two "---" lines. Add them, with "name" and "description".${notASkill}`;
  return problem('frontmatter-missing', span, message);
}

/** Only River has skills that are all YAML. Where `metadata` is a set of keys, it takes the fields from there. */
function yamlSkill(text: string): SkillDocument {
  const { root, problems } = parseYaml(text);
  const metadata = fieldOf(root, 'metadata');
  const nested = metadata?.kind === 'object';
  const fields = nested ? metadata : fieldsOf(root);
  const instruction = stringOf(fields, 'instruction') ?? stringOf(root, 'instruction');
  const body = { text: instruction?.value ?? '', span: instruction?.span ?? startOfFile };
  const syntax = problems.length > 0 ? problems : notFields(root);
  return {
    profile: 'river',
    root,
    fields,
    nested,
    body,
    problems: [...syntax, ...hiddenFields(root, fields)],
  };
}

function hiddenFields(root: Node | undefined, fields: ObjectNode): Problem[] {
  if (fields === root || !fieldOf(root, 'id') || fieldOf(fields, 'id')) return [];
  const message =
    'In a YAML skill with "metadata", River reads only the keys under it. Move the other fields there, or remove "metadata".';
  return [problem('wrong-type', fields.properties[0]?.key.span ?? fields.span, message)];
}

function inferProfile(path: string, fields: ObjectNode, inPlugin = false): SkillProfile {
  if (looksLikeRiver(fields) || onlyRiverReads(path)) return 'river';
  const claudeOnly = fields.properties.some(
    ({ key }) => claudeSchema.properties?.[key.value] && !specSchema.properties?.[key.value],
  );
  return claudeOnly || inPlugin || /(?:^|\/)\.claude\//.test(path) ? 'claude-code' : 'spec';
}

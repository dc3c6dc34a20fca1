import { schema as riskSchema } from '../../generated/skill-risk';
import { quoted } from '../documents/yaml-quoting';
import type { SkillProfile } from '../model/criteria';
import {
  type Interview,
  type Question,
  globsOf,
  globsQuestion,
  mistakeIn,
  readDraft,
  requireDiscovered,
} from './interview';
import { choicesOf } from './meanings';

const hosts: readonly { value: SkillProfile; label: string; folder: string }[] = [
  { value: 'claude-code', label: 'Claude Code', folder: '.claude/skills' },
  { value: 'river', label: 'River Review', folder: 'skills/midstream' },
  { value: 'spec', label: 'Any Agent Skills host', folder: '.agents/skills' },
];

const hostQuestion: Question = {
  key: 'profile',
  prompt: 'Which host loads the skill?',
  choices: hosts.map(({ value, label, folder }) => ({ value, label, detail: `In ${folder}` })),
};
const nameQuestion: Question = {
  key: 'name',
  prompt: 'What is the skill called?',
  example: 'migration-safety',
};
const riskQuestion: Question = {
  key: 'risk',
  prompt: 'How risky is a change that it covers?',
  choices: [...choicesOf(riskSchema.properties?.riskLevel)].map(([level, detail]) => ({
    value: String(level),
    label: String(level),
    detail,
  })),
};

const description = 'Say what this skill checks, and when to use it.';

export const newSkill: Interview = (answers, criteria, tree) => {
  const host = hosts.find(({ value }) => value === answers.profile);
  if (!host) return hostQuestion;

  const name = answers.name?.trim();
  if (name === undefined) return nameQuestion;
  if (name.length > 64 || !/^[a-z][a-z\d]*(?:-[a-z\d]+)*$/.test(name)) {
    const complaint = 'Use up to 64 lowercase letters, digits and single hyphens, and start with a letter.';
    return { ...nameQuestion, complaint };
  }
  const path = `${host.folder}/${name}/SKILL.md`;
  const rival = criteria.files.find(
    file => file.path === path || (file.profile === host.value && file.rules?.some(({ id }) => id === name)),
  );
  if (rival) return { ...nameQuestion, complaint: `${rival.path} has this name already. Choose another.` };
  requireDiscovered(path, criteria, tree);

  const globs = globsOf(answers.globs);
  // The specification has no key for paths.
  if (host.value !== 'spec' && globs.length === 0) return globsQuestion;
  const risk = riskQuestion.choices?.find(({ value }) => value === answers.risk)?.value;
  const text = skillText(host.value, name, globs, risk ?? 'Hill');
  const file = readDraft('skill', { path, text });
  const complaint = mistakeIn(file, { start: 0, end: text.length }, criteria, tree);
  if (complaint !== undefined) return { ...globsQuestion, complaint };
  if (risk === undefined) return riskQuestion;

  const start = text.indexOf(description);
  return { file, selection: { start, end: start + description.length } };
};

function skillText(profile: SkillProfile, name: string, globs: readonly string[], risk: string): string {
  const items = globs.map(glob => `  - ${quoted(glob)}`);
  // YAML reads these names as other things than text.
  const written = /^(?:true|false|null)$/.test(name) ? quoted(name) : name;
  const common = [`name: ${written}`, `description: "${description}"`];
  const fields = {
    spec: common,
    'claude-code': [...common, 'paths:', ...items],
    river: [`id: ${written}`, ...common, 'category: midstream', 'applyTo:', ...items, 'inputContext: [diff]'],
  }[profile];
  return [
    '---',
    ...fields,
    'metadata:',
    `  riskLevel: ${risk}`,
    '---',
    '',
    `# ${name.charAt(0).toUpperCase()}${name.slice(1).replaceAll('-', ' ')}`,
    '',
    'Say what a reviewer should look for, and what to leave alone.',
    '',
    'Priority: Say what matters most.',
    ...(risk === 'Cliff' ? ['Stop: The change cannot be undone with a revert.'] : []),
    '',
  ].join('\n');
}

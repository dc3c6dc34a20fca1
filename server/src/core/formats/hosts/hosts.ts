import type { CriteriaFormat, RuleHost } from '../criteria-format';
import { codexBytes } from './agents-chain';
import { discoverColocated, readContinueRules } from './continue-rules';
import { clineFields, kiroFields, windsurfFields } from './fields';
import { fieldsReader } from './fields-reader';
import { readGreptile } from './greptile';
import { hostFormat } from './host-format';
import { atImports, kiroReferences, markdownLinks } from './import-syntax';

const agents: RuleHost = {
  kind: 'agents_md',
  name: 'An agent',
  // The one at the root is the constitution.
  locations: ['*/**/AGENTS.md', '**/AGENTS.override.md'],
  imports: atImports(4),
  sizeLimit: { most: codexBytes, unit: 'bytes', effect: 'by default Codex reads only the first' },
};

const windsurfLimit = { most: 12_000, unit: 'characters', effect: 'Windsurf reads only the first' } as const;

/** The hosts' own folders come first, since a file in one can have any name. */
const hosts: readonly RuleHost[] = [
  {
    kind: 'cline',
    name: 'Cline',
    locations: ['.clinerules/*.{md,txt}', '.clinerules/!(workflows|hooks|skills)/**/*.{md,txt}'],
    read: fieldsReader(clineFields),
  },
  {
    kind: 'windsurf',
    name: 'Windsurf',
    locations: ['**/.windsurf/rules/**/*.md', '**/.devin/rules/**/*.md'],
    sizeLimit: windsurfLimit,
    read: fieldsReader(windsurfFields),
  },
  {
    kind: 'kiro',
    name: 'Kiro',
    locations: ['.kiro/steering/**/*.md'],
    imports: kiroReferences,
    read: fieldsReader(kiroFields),
  },
  {
    kind: 'greptile',
    name: 'Greptile',
    locations: [
      '**/.greptile/rules.md',
      '**/.greptile/config.json',
      '**/.greptile/files.json',
      '**/greptile.json',
    ],
    read: readGreptile,
  },
  {
    kind: 'continue',
    name: 'Continue',
    locations: ['.continue/rules/**/*.{md,yaml,yml}'],
    discover: discoverColocated,
    read: readContinueRules,
  },
  agents,
  {
    kind: 'claude_md',
    name: 'Claude Code',
    locations: ['**/.claude/CLAUDE.md', '**/CLAUDE.md', '**/CLAUDE.local.md'],
    imports: atImports(4),
    sizeLimit: { most: 4_194_304, unit: 'bytes', effect: 'Claude Code skips a file of more than' },
    dropsComments: true,
  },
  { kind: 'review_md', name: 'Claude Code Review', locations: ['**/REVIEW.md'] },
  { kind: 'copilot_md', name: 'Copilot', locations: ['.github/copilot-instructions.md'] },
  {
    kind: 'bugbot',
    name: 'Bugbot',
    locations: ['**/.cursor/BUGBOT.md'],
    imports: markdownLinks,
    sizeLimit: { most: 30_000, unit: 'characters', effect: 'Bugbot reads only the first' },
  },
  { kind: 'gemini_md', name: 'Gemini CLI', locations: ['**/GEMINI.md'], imports: atImports(5) },
  { kind: 'gemini_styleguide', name: 'Gemini Code Assist', locations: ['.gemini/styleguide.md'] },
  { kind: 'cursorrules', name: 'Cursor', locations: ['.cursorrules'] },
  { kind: 'windsurfrules', name: 'Windsurf', locations: ['.windsurfrules'], sizeLimit: windsurfLimit },
  { kind: 'continuerules', name: 'Continue', locations: ['.continuerules'] },
];

export const hostFormats: readonly CriteriaFormat[] = hosts.map(hostFormat);

const constitution: RuleHost = {
  kind: 'constitution',
  name: 'Sluice',
  locations: ['AGENTS.md', '.clinerules', '.river/rules.md', '.river/rules.d/*.md'],
};
const rootAgents = hostFormat({ ...agents, ...constitution });
const others = hostFormat(constitution);

export const constitutionFormat: CriteriaFormat = {
  ...rootAgents,
  read: (source, options) => (source.path === 'AGENTS.md' ? rootAgents : others).read(source, options),
};

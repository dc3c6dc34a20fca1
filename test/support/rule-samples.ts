import { frontmatter } from './hosts';

const river = [
  'id: a',
  'name: A',
  'description: Checks a b',
  'category: core',
  'phase: upstream',
  'applyTo:',
  '  - ./src/*.{ts}',
  '  - "!a, b/"',
  'tags: [x, y]',
];

/** The kind, path and text of a small file for each host that has fields. */
export const ruleSamples = [
  ['skill', 'skills/a/SKILL.md', `${frontmatter(...river, 'metadata:', '  riskLevel: Cliff')}Verify: make\n`],
  ['skill', 'skills/a/skill.yaml', `${river.join('\n')}\ninstruction: |\n  Look.\n`],
  ['skill', 'a/SKILL.md', frontmatter('name: a', 'description: >-', '  One two', 'allowed-tools: [Read]')],
  [
    'skill',
    '.claude/skills/a/SKILL.md',
    frontmatter('description: Use it', 'argument-hint: [a]', 'paths: a/, b/**'),
  ],
  ['copilot', 'a.instructions.md', frontmatter('description: A b', 'applyTo: ["*.c", lib/]')],
  ['cursor', 'a.mdc', frontmatter('description: A', 'globs: *.{c}, ./a/**', 'alwaysApply: false')],
  ['claude_rule', 'a.md', frontmatter('paths:', '  - src\\a', "  - '/b/**'")],
  ['windsurf', 'b/.windsurf/rules/a.md', frontmatter('trigger: glob', 'globs: *.{c}, ./a/**')],
  ['kiro', 'a.md', frontmatter('inclusion: fileMatch', 'fileMatchPattern: “*.c”')],
  ['cline', 'a.md', frontmatter('paths:', '  - a/, b')],
  ['continue', '.continue/rules/a.md', frontmatter('name: A', 'globs: ["*.c", "!lib/"]')],
  [
    'coderabbit',
    '.coderabbit.yaml',
    'reviews:\n  path_filters: ["!a/", b]\n  path_instructions:\n    - path: a,b\n      instructions: Look\n',
  ],
  [
    'risk_map',
    'risk-map.yaml',
    'version: 1\nrules:\n  - pattern: a/**\n    action: escalate\n  - { pattern: a/b, action: comment_only }\n',
  ],
];

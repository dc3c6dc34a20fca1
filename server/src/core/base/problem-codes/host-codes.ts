import type { CodeInfo } from './codes';

/** Problems in skills and in other hosts' rule files. */
export const hostCodes = {
  'yaml-syntax': { severity: 'error', summary: 'The file or its frontmatter is not valid YAML.' },
  'yaml-needs-quotes': { severity: 'error', summary: 'YAML reads part of an unquoted value as syntax.' },
  'text-cut-by-comment': { severity: 'warning', summary: '` #` starts a comment and cuts the text short.' },
  'byte-order-mark': { severity: 'warning', summary: 'A byte order mark comes before the frontmatter.' },
  'frontmatter-missing': { severity: 'error', summary: 'The host needs frontmatter, and there is none.' },
  'frontmatter-misplaced': { severity: 'error', summary: 'The frontmatter does not start on line 1.' },
  'frontmatter-unclosed': { severity: 'error', summary: 'No `---` line ends the frontmatter.' },
  'frontmatter-language': { severity: 'error', summary: 'The frontmatter is marked as code, not YAML.' },
  'text-too-long': { severity: 'warning', summary: 'A text is longer than its host allows.' },
  'skill-name-format': { severity: 'warning', summary: 'A skill name breaks the Agent Skills rules.' },
  'skill-name-mismatch': { severity: 'warning', summary: 'A skill is not named after its folder.' },
  'phase-overridden': { severity: 'warning', summary: 'River takes the phase from the category instead.' },
  'globs-ignored': { severity: 'warning', summary: 'Another key decides when the rule applies.' },
  'copilot-anchoring': { severity: 'warning', summary: 'VS Code and GitHub match this glob differently.' },
  'risk-field-not-portable': {
    severity: 'warning',
    summary: 'Only Sluice accepts `riskLevel` and `rule` at the top level.',
  },
  'cliff-without-check': {
    severity: 'warning',
    summary: 'A Cliff skill has neither a blocking verify command nor a stop condition.',
  },
} satisfies Record<string, CodeInfo>;

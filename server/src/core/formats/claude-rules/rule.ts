import { schema, validate } from '../../../generated/claude-rule';
import { parseFrontmatter } from '../../documents/frontmatter';
import { type HostFields, checkFields } from '../../documents/host-fields';
import { fieldOf } from '../../documents/tree';
import { readGlobs } from '../../globs/host-globs';
import type { CriteriaFormat } from '../criteria-format';
import { filledFields, markdownRule } from '../markdown-rule';
import { claudeDialect, pathsSynonyms } from './dialect';

const host: HostFields = {
  schema,
  validate,
  invalid: 'warning',
  unknown: 'warning',
  unknownAdvice: 'Claude Code reads only "paths" here. Remove it.',
  synonyms: pathsSynonyms,
};

export const claudeRuleFormat: CriteriaFormat = {
  kind: 'claude_rule',
  locations: ['.claude/rules/**/*.md'],
  endings: ['**/.claude/rules/**/*.md'],
  read(source) {
    const frontmatter = parseFrontmatter(source.text);
    const fields = filledFields(frontmatter);
    const triggers = readGlobs(source, fieldOf(fields, 'paths'), claudeDialect);
    return markdownRule(source, frontmatter, {
      kind: 'claude-rule',
      schema,
      triggers,
      activation:
        triggers.globs.length > 0
          ? { kind: 'paths' }
          : { kind: 'always', reason: 'It has no "paths", so Claude Code always loads it.' },
      problems: checkFields(source.text, fields, host),
    });
  },
};

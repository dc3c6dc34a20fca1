import { schema, validate } from '../../../generated/claude-rule';
import type { HostFields } from '../../documents/host-fields';
import { always, byPaths, fieldsReader } from '../hosts/fields-reader';
import { hostFormat } from '../hosts/host-format';
import { atImports } from '../hosts/import-syntax';
import { claudeDialect, pathsSynonyms } from './dialect';

const host: HostFields = {
  schema,
  validate,
  invalid: 'warning',
  unknown: 'warning',
  unknownAdvice: 'Claude Code reads only "paths" here. Remove it.',
  synonyms: pathsSynonyms,
};

export const claudeRuleFormat = hostFormat({
  kind: 'claude_rule',
  name: 'Claude Code',
  locations: ['**/.claude/rules/**/*.md'],
  imports: atImports(4),
  read: fieldsReader({
    kind: 'claude-rule',
    fields: host,
    globsKey: 'paths',
    dialect: claudeDialect,
    activation: (_, hasGlobs) =>
      hasGlobs ? byPaths : always('It has no "paths", so Claude Code always loads it.'),
  }),
});

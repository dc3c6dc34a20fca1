import { schema, validate } from '../../../generated/perspective-pack';
import { lazy } from '../../base/collections';
import type { RiskLevel } from '../../base/levels';
import type { ParsedFile, PerspectivePack, Source } from '../../model/criteria';
import type { Rule } from '../../model/rule';
import { ruleKey } from '../criteria-format';
import { readJsonFile } from '../json-file';
import { builtinPerspectivesLayer } from './builtin';
import { Entry, duplicateIds, packEntry, packIdentity, versionProblems } from './entries';

export const builtinPerspectivePack = lazy(() => perspectivePackOf(new Entry(builtinPerspectivesLayer())));

export function readPerspectivePack(source: Source): ParsedFile {
  const { syntax, root, globs, problems } = readJsonFile(source, schema, validate);
  const pack = packEntry({ source, node: syntax.root }, builtinPerspectivesLayer);
  if (root) {
    const perspectives = pack.entries('perspectives');
    const item = schema.properties?.perspectives?.items;
    const found = [
      ...versionProblems(pack, problems),
      ...duplicateIds(perspectives, 'perspective'),
      ...perspectives
        .filter(entry => !isRetired(entry))
        .flatMap(entry => entry.requireKeys(['name', 'trigger_paths'], item)),
      ...(pack.text('extends') === undefined ? pack.requireKeys(['perspectives'], schema) : []),
    ];
    for (const each of found) problems.push(each);
  }
  return { syntax, globs, problems, perspectivePack: perspectivePackOf(pack) };
}

const isRetired = (entry: Entry): boolean => entry.scalar('retired') === true;

function perspectivePackOf(pack: Entry): PerspectivePack {
  return {
    ...packIdentity(pack),
    perspectives: pack.entries('perspectives').map(perspectiveOf),
    riskRules: pack.entries('risk_rules').map(({ own }) => {
      // Risk rules have no ids, so they add to the built-in ones and override none.
      const rule = new Entry(own);
      const level = rule.text('level') as RiskLevel;
      return { ...rule.place('level'), ...rule.pathSet('paths'), level, reason: rule.text('reason') };
    }),
  };
}

function perspectiveOf(entry: Entry): Rule {
  // This runs for every perspective on every keystroke, and spreading objects took half of its time.
  const { file, span } = entry.place();
  const { triggers, excludes } = entry.pathSet('trigger_paths');
  return {
    file,
    span,
    triggers,
    excludes,
    key: ruleKey('perspective', file, entry.id),
    id: entry.id,
    kind: 'perspective',
    name: entry.text('name') ?? entry.id,
    activation: isRetired(entry) ? { kind: 'never', reason: 'It is retired.' } : { kind: 'paths' },
    guidance: {
      focus: entry.texts('llm_focus'),
      standards: entry.texts('standard_mapping'),
      settledByTools: entry.texts('machine_gate'),
    },
  };
}

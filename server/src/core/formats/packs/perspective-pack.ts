import { schema, validate } from '../../../generated/perspective-pack';
import type { RiskLevel } from '../../base/levels';
import type { ParsedDocument } from '../../documents/tree';
import type { ParsedFile, PerspectivePack, Source } from '../../model/criteria';
import type { Rule } from '../../model/rule';
import { ruleKey } from '../criteria-format';
import { readJsonFile } from '../json-file';
import { builtinPerspectivesLayer, builtinPerspectivesSource, byVersion } from './builtin';
import { patternProblems, triggerSource, triggersOf } from './content-triggers';
import { Entry, duplicateIds, packEntry, packIdentity, versionProblems } from './entries';
import { exemptionProblems, riskExemptionsOf } from './risk-exemptions';

export const builtinPerspectivePack = byVersion((version): PerspectivePack => {
  const pack = perspectivePackOf(new Entry(builtinPerspectivesLayer(version)));
  // Version 1 has the same risk rules in the same order, but no ids for them.
  const ids = schema.properties?.risk_exemptions?.items?.properties?.rule?.enum as readonly string[];
  return {
    ...pack,
    riskRules: pack.riskRules.map((rule, index) => ({ ...rule, id: rule.id ?? ids[index] })),
  };
});

export function readPerspectivePack(source: Source, parsed?: ParsedDocument): ParsedFile {
  const { syntax, root, globs, problems } = readJsonFile(source, schema, validate, parsed);
  const pack = packEntry({ source, node: syntax.root }, builtinPerspectivesLayer);
  if (root) {
    const perspectives = pack.entries('perspectives');
    const item = schema.properties?.perspectives?.items;
    const found = [
      ...versionProblems(pack, problems),
      ...duplicateIds(perspectives, 'perspective'),
      ...perspectives.flatMap(patternProblems),
      ...exemptionProblems(pack),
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
      // Risk rules add to the built-in ones and override none.
      const rule = new Entry(own);
      const level = rule.text('level') as RiskLevel;
      return {
        ...rule.place('level'),
        ...rule.pathSet('paths'),
        level,
        reason: rule.text('reason'),
        id: rule.text('id'),
      };
    }),
    riskExemptions: riskExemptionsOf(pack),
  };
}

function perspectiveOf(entry: Entry): Rule {
  // This runs for every perspective, and spreading objects took half of its time.
  const { file, span } = entry.place();
  const { triggers, excludes, content } = triggersOf(entry);
  return {
    file,
    span,
    triggers,
    excludes,
    content,
    isQuiet: triggerSource(entry).scalar('quiet') === true,
    // A built-in perspective keeps its key from one version to the next.
    key: ruleKey(
      'perspective',
      file.startsWith('builtin:') ? builtinPerspectivesSource.path : file,
      entry.id,
    ),
    id: entry.id,
    kind: 'perspective',
    name: entry.text('name') ?? entry.id,
    activation: isRetired(entry) ? { kind: 'never', reason: 'It is retired.' } : { kind: 'paths' },
    guidance: {
      // A team's own questions must reach the reviewer.
      summary: entry.sets('llm_focus') && !entry.sets('summary') ? undefined : entry.text('summary'),
      focus: entry.texts('llm_focus'),
      standards: entry.texts('standard_mapping'),
      settledByTools: entry.texts('machine_gate'),
    },
  };
}

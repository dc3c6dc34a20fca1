import { expect, test } from 'vitest';
import { assembleCriteria } from '../../server/src/core/criteria/assemble';
import { skillFormat } from '../../server/src/core/formats/skills/skill';
import { PathIndex } from '../../server/src/core/globs/path-index';
import { select } from '../../server/src/core/selection/select';
import { corpusPaths, corpusText, readCorpus } from '../support/corpus';

const { cases, ignore } = JSON.parse(corpusText('river-review', 'expected-selection.json'));
const criteria = assembleCriteria(readCorpus('river-review', skillFormat, 'SKILL.md'));
const tree = corpusPaths('river-review');
const comparable = ids => ids.filter(id => !ignore.includes(id)).sort();

test('there are 60 recorded selections', () => expect(cases).toHaveLength(60));

test.each(cases)(
  "selects what River's planner did for commit %#, in $phase",
  ({ phase, context, files, selected }) => {
    const { rules } = select(criteria, new PathIndex(files), tree, { phase, contexts: context });
    const fired = rules
      .filter(({ rule, fires }) => fires && rule.kind === 'skill')
      .map(({ rule }) => rule.id);
    expect(comparable(fired)).toEqual(comparable(selected));
  },
);

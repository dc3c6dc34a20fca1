import { schema, validate } from '../../../generated/test-pattern-pack';
import type { Span } from '../../base/span';
import { count } from '../../base/wording';
import { problem, replacement } from '../../documents/problems';
import { didYouMean } from '../../documents/suggestion';
import { contentSpan, fieldOf, stringsOf } from '../../documents/tree';
import type { EvidenceLevel, ParsedFile, Source, TestPack } from '../../model/criteria';
import type { Problem } from '../../model/problem';
import type { StringNode } from '../../model/syntax';
import type { NamedReports } from '../../model/test-report';
import { readJsonFile } from '../json-file';
import { builtinTestsLayer, byVersion } from './builtin';
import { patternProblems, triggersOf } from './content-triggers';
import { Entry, duplicateIds, packEntry, packIdentity, versionProblems } from './entries';

const defaultSelection = { min: 3, max: 5 };

export const builtinTestPack = byVersion(version => testPackOf(new Entry(builtinTestsLayer(version))));

export function readTestPack(source: Source): ParsedFile {
  const { syntax, root, globs, problems } = readJsonFile(source, schema, validate);
  const entry = packEntry({ source, node: syntax.root }, builtinTestsLayer);
  const testPack = testPackOf(entry);
  if (root) {
    const found = [
      ...versionProblems(entry, problems),
      ...entryProblems(entry),
      ...entry.entries('change_classes').flatMap(patternProblems),
      ...referenceProblems(entry, testPack),
      ...sizeProblems(entry, testPack),
    ];
    for (const each of found) problems.push(each);
  }
  return { syntax, globs, problems, testPack };
}

function testPackOf(pack: Entry): TestPack {
  const selection = pack.child('selection');
  const [min, max] = ['min', 'max'].map(key => {
    const value = new Entry(selection.own).scalar(key);
    return typeof value === 'number' ? value : undefined;
  });
  return {
    ...packIdentity(pack),
    min: min ?? Math.min(defaultSelection.min, max ?? Infinity),
    max: max ?? Math.max(defaultSelection.max, min ?? 0),
    fallback: selection.texts('fallback'),
    classes: pack.allEntries('change_classes').map(entry => ({
      ...entry.place(),
      ...triggersOf(entry),
      id: entry.id,
      required: entry.texts('min_required'),
      recommended: entry.texts('recommended'),
      notApplicable: entry.texts('not_applicable'),
    })),
    patterns: pack.allEntries('patterns').map(entry => ({
      ...entry.place(),
      id: entry.id,
      name: entry.text('name') ?? entry.id,
      evidenceLevel: entry.text('evidence_level') as EvidenceLevel,
      techniques: entry.texts('technique_mapping'),
      proves: entry.text('proves'),
      doesNotProve: entry.text('does_not_prove'),
      command: entry.text('command'),
      reports: namedReports(entry.child('reports')),
    })),
  };
}

function namedReports(entry: Entry): NamedReports | undefined {
  const [junit, coverage] = [entry.text('junit'), entry.text('coverage')];
  return (junit ?? coverage) === undefined ? undefined : { junit, coverage };
}

function entryProblems(pack: Entry): Problem[] {
  const lists = [
    { key: 'change_classes', noun: 'class', required: ['trigger_paths', 'min_required'] },
    { key: 'patterns', noun: 'pattern', required: ['name', 'evidence_level', 'technique_mapping'] },
  ];
  return lists.flatMap(({ key, noun, required }) => [
    ...pack.requireKeys([key], schema),
    ...duplicateIds(pack.entries(key), noun),
    ...pack.entries(key).flatMap(entry => entry.requireKeys(required, schema.properties?.[key]?.items)),
  ]);
}

/** Each guess looks at every pattern. */
const mostGuesses = 20;

function referenceProblems(pack: Entry, { patterns }: TestPack): Problem[] {
  const { text } = pack.own.source;
  const ids = patterns.map(({ id }) => id);
  const known = new Set(ids);
  const classes = pack.entries('change_classes');
  const written = ({ own }: Entry, ...keys: string[]): StringNode[] =>
    keys.flatMap(key => stringsOf(own.node, key));

  const unknown = [
    ...written(pack.child('selection'), 'fallback'),
    ...classes.flatMap(entry => written(entry, 'min_required', 'recommended', 'not_applicable')),
  ].filter(node => !known.has(node.value));
  const contradictions = classes.flatMap(entry => {
    const wanted = new Set([...entry.texts('min_required'), ...entry.texts('recommended')]);
    return written(entry, 'not_applicable').filter(node => wanted.has(node.value));
  });

  return [
    ...unknown.map((node, index) => {
      const span = contentSpan(text, node);
      const guess = index < mostGuesses ? didYouMean(node.value, ids)?.text : undefined;
      const message = `No pattern has the id "${node.value}".`;
      if (guess === undefined)
        return problem('unknown-pattern', span, `${message} Add it to "patterns", or remove it here.`);
      // Neighbouring ids name unrelated tests, so only a person can confirm the guess.
      const fix = replacement(`Change to "${guess}"`, span, guess, false);
      return problem('unknown-pattern', span, `${message} Did you mean "${guess}"?`, fix);
    }),
    ...contradictions.map(node => {
      const message = `This class both asks for "${node.value}" and calls it not applicable. Keep one of the two.`;
      return problem('pattern-contradiction', contentSpan(text, node), message);
    }),
  ];
}

interface OversizeClass {
  readonly id: string;
  readonly required: readonly string[];
  /** The patterns that are past "max", if this file lists them. */
  readonly span: Span | undefined;
}

function sizeProblems(pack: Entry, { min, max }: TestPack): Problem[] {
  const selection = pack.child('selection').own.node;
  const minNode = fieldOf(selection, 'min');
  if (minNode && min > max) {
    const fix = replacement(`Lower "min" to ${max}`, minNode.span, String(max), false);
    return [
      problem(
        'min-above-max',
        minNode.span,
        `"min" (${min}) is above "max" (${max}). Lower "min" or raise "max".`,
        fix,
      ),
    ];
  }

  const ownMax = fieldOf(selection, 'max');
  const cannotFit = (span: Span, { id, required }: OversizeClass, others = 0): Problem => {
    const message =
      `The class "${id}" requires ${required.length} patterns but "max" is ${max}, so it always drops ` +
      `${required.slice(max).join(', ')}. ` +
      (others > 0 ? `${count(others, 'other class', 'other classes')} cannot fit either. ` : '') +
      'Raise "max", or require fewer.';
    const fixes = ownMax
      ? [replacement(`Raise "max" to ${required.length}`, ownMax.span, String(required.length), false)]
      : [];
    return problem('required-cannot-fit', span, message, ...fixes);
  };

  const oversize = pack.allEntries('change_classes').flatMap((entry): OversizeClass[] => {
    const required = [...new Set(entry.texts('min_required'))];
    if (required.length <= max || max < 1) return [];
    const own = entry.own.source === pack.own.source ? stringsOf(entry.own.node, 'min_required') : [];
    const first = own.find(node => node.value === required[max]);
    const span = first && { start: first.span.start, end: (own.at(-1) ?? first).span.end };
    return [{ id: entry.id, required, span }];
  });
  // Inherited classes have no place in this file, so they share one problem, on "max".
  const [largest, ...others] = oversize
    .filter(({ span }) => !span)
    .sort((left, right) => right.required.length - left.required.length);
  return [
    ...oversize.flatMap(found => (found.span ? [cannotFit(found.span, found)] : [])),
    ...(largest && ownMax ? [cannotFit(ownMax.span, largest, others.length)] : []),
  ];
}

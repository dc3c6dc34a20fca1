import { trackerKinds } from '../../base/trackers';
import { type CaseFile, schema, validate } from '../../../generated/case';
import { fieldsOf, mapFields, notFields, settleProblems, withSeverity } from '../../documents/host-fields';
import { hasErrors, problem } from '../../documents/problems';
import { validateTree } from '../../documents/schema-problems';
import { fieldOf, itemsOf, stringOf, stringsOf } from '../../documents/tree';
import { parseYaml } from '../../documents/yaml';
import { type Dialect, readGlobs } from '../../globs/host-globs';
import type { CaseContract, CaseKind, IssueLink } from '../../model/case';
import type { EvidenceLevel, ParsedFile, Source } from '../../model/criteria';
import type { Problem } from '../../model/problem';
import type { Node } from '../../model/syntax';
import type { CriteriaFormat } from '../criteria-format';
import { commandProblems, nameOf, readCommand, scalarOf } from './commands';
import { misspeltKeys, normalise } from './fields';
import { contractHash } from './hash';
import { rawSecrets } from './raw-secrets';
import { asYaml11 } from './yaml11';

const kinds: ReadonlyMap<string, CaseKind> = new Map(
  Object.entries({
    command: 'command',
    build: 'build',
    product_build: 'build',
    product: 'product_operation',
    product_operation: 'product_operation',
    browser: 'browser',
    playwright_ui: 'browser',
  } satisfies Record<NonNullable<CaseFile['case_type']>, CaseKind>),
);

const defaultLevels: Readonly<Record<CaseKind, EvidenceLevel>> = {
  command: 'fixture-unit',
  build: 'compile-only',
  product_operation: 'contract-test',
  browser: 'user-facing-e2e',
};

const defaultGates = ['exact_reproduction', 'sibling_surface', 'boundary', 'invalid_input'];

const dialect: Dialect = {
  commas: 'literal',
  translate: text => text,
  negation: 'Here "!" matches every other file. List the paths that the case verifies instead.',
};

export const caseFormat: CriteriaFormat = {
  kind: 'cases',
  locations: ['{.sluice,.quality-pilot-project,.quality-pilot}/cases/*.{yaml,yml}'],
  endings: ['**/{.sluice,.quality-pilot-project,.quality-pilot}/cases/*.{yaml,yml}'],
  read: readCase,
};

function readCase(source: Source): ParsedFile {
  const { text } = source;
  const parsed = parseYaml(text);
  const written = fieldsOf(parsed.root);
  const root = fieldsOf(normalise(asYaml11(text, written), schema));
  const kind = kinds.get(nameOf(root, 'case_type')) ?? 'command';
  // AI Quality Pilot runs a type that it does not know as a command, and takes the last of a repeated key.
  const typeProblems = validateTree(text, root, validate).problems.filter(
    ({ span }) => span.start === fieldOf(root, 'case_type')?.span.start,
  );
  const syntaxProblems = parsed.problems.flatMap(found =>
    found.code === 'duplicate-key' ? withSeverity('warning', [found]) : [found],
  );
  const { value, problems: invalid } = validateTree(
    text,
    mapFields(root, (key, node) => (key === 'case_type' ? undefined : node)),
    validate,
  );
  const triggers = readGlobs(source, fieldOf(root, 'trigger_paths'), dialect);

  const problems = settleProblems(
    [...syntaxProblems, ...notFields(parsed.root)],
    [
      ...invalid,
      ...withSeverity('warning', typeProblems),
      ...misspeltKeys(text, written, schema),
      ...rawSecrets(text, root),
      ...commandProblems(text, itemsOf(root, 'commands')),
      ...(kind === 'build' ? overstatedBuild(root) : []),
      ...triggers.problems,
    ],
  );
  const reading = {
    syntax: { language: 'yaml', root: parsed.root, schema },
    globs: triggers.globs,
    problems,
  } as const;
  if (!value || hasErrors(problems)) return reading;

  const { requires, quality_pilot: pilot } = value;
  const contract: CaseContract = {
    file: source.path,
    span: (fieldOf(root, 'case_id') ?? root).span,
    id: nameOf(root, 'case_id'),
    title: nameOf(root, 'title'),
    hash: contractHash(text, written),
    kind,
    dimension: value.dimension,
    evidenceLevel: value.evidence_level ?? defaultLevels[kind],
    patternId: value.pattern_id,
    triggers: triggers.usable,
    excludes: [],
    blocking: value.blocking ?? true,
    draft: [value.draft, pilot?.draft, pilot?.review_required_before_run].includes(true),
    declaredProbe: [root, fieldOf(root, 'quality_pilot'), fieldOf(root, 'wiki')].some(
      owner => scalarOf(owner, 'partial_probe')?.value,
    ),
    timeoutSeconds: value.timeout_seconds,
    requires: {
      fixtures: requires?.fixtures ?? [],
      binaries: requires?.binaries?.map(names => [names].flat()) ?? [],
      env: requires?.env ?? [],
      hint: requires?.hint,
    },
    needsPreparedEnvironment: pilot?.requires_prepared_environment ?? false,
    unmetRequirements: unmetRequirements(root, value),
    issues: issueLinks(root),
    commands: itemsOf(root, 'commands').map(command => readCommand(source, command)),
  };
  return { ...reading, cases: [contract] };
}

function issueLinks(root: Node): IssueLink[] {
  return [undefined, ...trackerKinds].flatMap(tracker => {
    const written = nameOf(fieldOf(root, 'source'), tracker ? `${tracker}_issue_id` : 'issue_id');
    return /^#?\d+$/.test(written) ? [{ tracker, number: Number(written.replace('#', '')) }] : [];
  });
}

function overstatedBuild(root: Node): Problem[] {
  const level = stringOf(root, 'evidence_level');
  if (!level || ['compile-only', 'static-lint'].includes(level.value)) return [];
  const message = 'A build proves only "compile-only". Remove this level, or choose another "case_type".';
  return [problem('invalid-value', level.span, message)];
}

function unmetRequirements(root: Node, { quality_pilot: pilot, commands }: CaseFile): string[] {
  if (!pilot?.enforce_swqa_gates) return [];
  const covered = [...stringsOf(root, 'swqa_dimensions'), ...stringsOf(root, 'swqa_expansion')].map(
    node => node.value,
  );
  const missing = (pilot.gates?.required_dimensions ?? defaultGates).filter(name => !covered.includes(name));
  const showsSafety = /side_effect|read-?only|dry-run|safe_probe/i.test(JSON.stringify(commands));
  return [
    ...missing.map(name => `missing_dimension:${name}`),
    ...(pilot.gates?.side_effect_evidence_required && !showsSafety ? ['missing_side_effect_evidence'] : []),
  ];
}

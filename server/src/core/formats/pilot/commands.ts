import { oneOf } from '../../base/wording';
import { problem, replacement } from '../../documents/problems';
import { fieldOf, isString, itemsOf, stringOf } from '../../documents/tree';
import type { Assertion, CaseCommand } from '../../model/case';
import type { Source } from '../../model/criteria';
import type { Problem } from '../../model/problem';
import type { Node, ScalarNode } from '../../model/syntax';
import { denial, denialNextStep } from './denylist';
import { regexFault } from './python-regex';

// These read a tree that may break the schema, and keep quiet about whatever the schema reports.

const textOperators = ['contains', 'regex', 'equals'];
const operators: ReadonlyMap<string | undefined, readonly string[]> = new Map([
  ['exit_code', ['equals']],
  ['stdout', textOperators],
  ['stderr', textOperators],
  ['duration_ms', ['less_than', 'less_than_or_equal']],
]);

export function scalarOf(owner: Node | undefined, key: string): ScalarNode | undefined {
  const node = fieldOf(owner, key);
  return node?.kind === 'scalar' ? node : undefined;
}

/** An id or a title, which may be written as a number. */
export function nameOf(owner: Node | undefined, key: string): string {
  return String(scalarOf(owner, key)?.value ?? '').trim();
}

const assertionsOf = (command: Node): Node[] => [
  ...itemsOf(command, 'assertions'),
  ...itemsOf(command, 'oracles'),
];
const assertionId = (node: Node, index: number): string => nameOf(node, 'id') || `assertion-${index + 1}`;
const isAboutExit = (node: Node): boolean => nameOf(node, 'type') === 'exit_code';
const idOrWhole = (node: Node): Node => fieldOf(node, 'id') ?? node;

/** For a command with no errors. */
export function readCommand({ path }: Source, command: Node): CaseCommand {
  const written = assertionsOf(command);
  const assertions = written.map((node, index) => ({
    id: assertionId(node, index),
    type: nameOf(node, 'type'),
    operator: nameOf(node, 'operator'),
    expected: scalarOf(node, 'expected')?.value,
  }));
  if (!written.some(isAboutExit)) {
    const expected = scalarOf(command, 'expected_exit_code')?.value;
    assertions.unshift({ id: 'expected-exit-code', type: 'exit_code', operator: 'equals', expected });
  }
  return {
    file: path,
    span: idOrWhole(command).span,
    id: nameOf(command, 'id'),
    run: stringOf(command, 'run')?.value ?? '',
    assertions: assertions as Assertion[],
  };
}

export function commandProblems(text: string, commands: readonly Node[]): Problem[] {
  return [
    ...repeatedIds(commands, node => nameOf(node, 'id'), 'command'),
    ...commands.flatMap(command => [
      ...exitCodeProblems(command),
      ...unsafe(command),
      ...repeatedIds(assertionsOf(command), assertionId, 'assertion'),
      ...assertionsOf(command).flatMap(node => assertionProblems(text, node)),
    ]),
  ];
}

function repeatedIds(
  nodes: readonly Node[],
  idOf: (node: Node, index: number) => string,
  noun: string,
): Problem[] {
  const seen = new Set<string>();
  return nodes.flatMap((node, index) => {
    const id = idOf(node, index);
    if (id === '' || seen.size < seen.add(id).size) return [];
    return [
      problem(
        'duplicate-id',
        idOrWhole(node).span,
        `Another ${noun} above has the id "${id}". Give this one its own.`,
      ),
    ];
  });
}

function exitCodeProblems(command: Node): Problem[] {
  const asserted = assertionsOf(command).filter(isAboutExit);
  if (command.kind === 'object' && asserted.length === 0 && !fieldOf(command, 'expected_exit_code')) {
    const message = 'Add "expected_exit_code", or an assertion of type "exit_code".';
    return [problem('missing-key', idOrWhole(command).span, message)];
  }
  const [first, ...others] = [
    scalarOf(command, 'expected_exit_code'),
    ...asserted.map(node => scalarOf(node, 'expected')),
  ].flatMap(node => (typeof node?.value === 'number' ? [node] : []));
  const message = `This command already expects exit code ${String(first?.value)}. Remove one of the two.`;
  return others
    .filter(({ value }) => value !== first?.value)
    .map(({ span }) => problem('conflicting-exit-code-assertion', span, message));
}

function unsafe(command: Node): Problem[] {
  const run = stringOf(command, 'run');
  const reason = run && denial(run.value);
  return run && reason ? [problem('unsafe-command-pattern', run.span, `${reason} ${denialNextStep}`)] : [];
}

function assertionProblems(text: string, assertion: Node): Problem[] {
  const type = nameOf(assertion, 'type');
  const allowed = operators.get(type);
  const operator = stringOf(assertion, 'operator');
  const expected = scalarOf(assertion, 'expected');
  if (!allowed || !operator || ![...operators.values()].flat().includes(operator.value)) return [];
  if (!allowed.includes(operator.value))
    return [
      problem(
        'unsupported-assertion-operator',
        operator.span,
        `"${type}" is compared with ${oneOf(allowed)}.`,
      ),
    ];
  if (!expected || expected.value === null || typeof expected.value === 'boolean') return [];

  const { span, value } = expected;
  const invalid = problem.bind(undefined, 'invalid-assertion-expected', span);
  if (type === 'exit_code')
    return Number.isInteger(value) ? [] : [invalid('An exit code is a whole number.')];
  if (type === 'duration_ms')
    return typeof value === 'number' && value >= 0
      ? []
      : [invalid('A duration is a number of milliseconds, 0 or more.')];
  if (!isString(expected)) {
    const fix = replacement('Add quotes', span, JSON.stringify(text.slice(span.start, span.end)));
    return [invalid('Output is compared with text, and YAML reads this as a number. Put it in quotes.', fix)];
  }
  const fault = operator.value === 'regex' ? regexFault(expected.value) : undefined;
  return fault ? [problem('invalid-assertion-regex', span, fault)] : [];
}

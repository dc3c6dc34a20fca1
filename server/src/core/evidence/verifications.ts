import type { Plan } from '../../generated/plan';
import { digestOf } from '../base/digest';
import { type Place, startOfFile } from '../base/span';
import { matchingCases } from '../criteria/cases';
import type { PathIndex } from '../globs/path-index';
import type { CaseContract } from '../model/case';
import type { EvidenceLevel } from '../model/criteria';
import type { VerifyCommand } from '../model/rule';
import type { NamedReports } from '../model/test-report';
import type { Selection } from '../selection/select';
import { type Reports, type TestCommand, reportsOf, splitTestCommand } from './test-command';

/** One thing to run for a change. A plain command is held as a case of one command, and so has the same result. */
export interface Verification {
  readonly key: string;
  readonly kind: 'skill' | 'pattern' | 'plan' | 'case';
  readonly contract: CaseContract;
  /** For people to read. */
  readonly command: string;
  /** Absent for a case, whose commands are for a shell. */
  readonly split: TestCommand | undefined;
  readonly reports: Reports;
  /** Whether the gate waits for it. Any blocking failure counts, required or not. */
  readonly isRequired: boolean;
}

/** An unspecified check is taken to show the least. */
const levels: Readonly<Record<VerifyCommand['type'], EvidenceLevel>> = {
  shell: 'static-lint',
  'unit-test': 'fixture-unit',
  e2e: 'user-facing-e2e',
};

export function verificationsFor(
  { rules, tests, criteria }: Selection,
  changed: PathIndex,
  plan: Plan | undefined,
): Verification[] {
  const patterns = tests.flatMap(({ pack, selected }) => selected.map(({ pattern }) => ({ pack, pattern })));
  const ofRules = rules
    .filter(({ fires }) => fires)
    .flatMap(({ rule }) =>
      (rule.verify ?? []).map((verify, index, all) =>
        commandVerification('skill', `${rule.key}/${index}`, {
          ...verify,
          id: all.length > 1 ? `${rule.id}/${index + 1}` : rule.id,
          level: levels[verify.type],
        }),
      ),
    );
  const ofPatterns = patterns.flatMap(
    ({ pack, pattern: { id, command, reports, evidenceLevel: level, file, span } }) =>
      command === undefined
        ? []
        : [
            commandVerification('pattern', `${pack.id}/${id}`, {
              id,
              command,
              reports,
              level,
              file,
              span,
              blocking: true,
              patternId: id,
            }),
          ],
  );
  const known = new Set([...ofRules, ...ofPatterns].map(({ command }) => command));
  const ofPlan = (plan?.verify ?? [])
    .filter(({ command }) => known.size !== known.add(command).size)
    .map(({ command, type = 'shell', blocking = true }, index) =>
      commandVerification('plan', command, {
        id: `plan/${index + 1}`,
        command,
        level: levels[type],
        blocking,
        file: '',
        span: startOfFile,
      }),
    );
  const cases = matchingCases(
    criteria.cases,
    changed,
    // A dropped pattern is one that nobody is asked to design. A case that exists for it still runs.
    tests.flatMap(({ selected, dropped }) => [...selected, ...dropped].map(({ pattern }) => pattern.id)),
  );
  // A threshold cannot be judged until the lines are measured.
  const commands = [...ofRules, ...ofPatterns, ...ofPlan].map(each =>
    criteria.config.line_coverage?.min_percent && each.reports.coverage !== undefined
      ? { ...each, isRequired: each.contract.blocking }
      : each,
  );
  return [...commands, ...cases.filter(({ draft }) => !draft).map(caseVerification)];
}

export function caseVerification(contract: CaseContract): Verification {
  const command = contract.commands.map(({ run }) => run).join('; ');
  return {
    key: `case:${contract.id}`,
    kind: 'case',
    contract,
    command,
    split: undefined,
    reports: {},
    isRequired: contract.blocking,
  };
}

interface CommandSpec extends Place, Pick<VerifyCommand, 'command' | 'args' | 'blocking'> {
  readonly id: string;
  readonly level: EvidenceLevel;
  readonly patternId?: string;
  readonly reports?: NamedReports | undefined;
}

function commandVerification(kind: Verification['kind'], key: string, spec: CommandSpec): Verification {
  const { id, file, span, args, blocking, level, patternId, reports } = spec;
  const command = [spec.command, ...(args ?? [])].join(' ');
  const exitsZero = { id: 'exit-code', type: 'exit_code', operator: 'equals', expected: 0 } as const;
  const contract: CaseContract = {
    ...{ id, file, span, blocking, patternId, title: command, evidenceLevel: level },
    hash: digestOf(JSON.stringify([spec.command, args, level, ...(reports ? [reports] : [])])).slice(
      'sha256:'.length,
    ),
    kind: 'command',
    commands: [{ id, file, span, run: command, assertions: [exitsZero] }],
    requires: { fixtures: [], binaries: [], env: [], hint: undefined },
    ...{ triggers: [], excludes: [], unmetRequirements: [], dimension: undefined, timeoutSeconds: undefined },
    ...{ draft: false, declaredProbe: false, needsPreparedEnvironment: false },
  };
  const split: TestCommand = args?.length
    ? { kind: 'argv', argv: [spec.command, ...args], env: {} }
    : splitTestCommand(spec.command);
  // A selected pattern is advice on what to test, so leaving it unrun is unproven scope and no more.
  return {
    key: `${kind}:${key}`,
    kind,
    contract,
    command,
    split,
    reports: reportsOf(command, reports),
    isRequired: blocking && kind !== 'pattern',
  };
}

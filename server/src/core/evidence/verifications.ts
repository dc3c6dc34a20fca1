import type { Plan } from '../../generated/plan';
import { type SplitCommand, splitCommand } from '../base/commands';
import { digestOf } from '../base/digest';
import { type Place, startOfFile } from '../base/span';
import { matchingCases } from '../criteria/cases';
import type { PathIndex } from '../globs/path-index';
import type { CaseContract } from '../model/case';
import type { EvidenceLevel } from '../model/criteria';
import type { VerifyCommand } from '../model/rule';
import type { Selection } from '../selection/select';

/** One thing to run for a change. A plain command is held as a case of one command, and so has the same result. */
export interface Verification {
  readonly key: string;
  readonly kind: 'skill' | 'pattern' | 'plan' | 'case';
  readonly contract: CaseContract;
  /** For people to read. */
  readonly command: string;
  /** Absent for a case, whose commands are for a shell. */
  readonly split: SplitCommand | undefined;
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
    ({ pack, pattern: { id, command, evidenceLevel: level, file, span } }) =>
      command === undefined
        ? []
        : [
            commandVerification('pattern', `${pack.id}/${id}`, {
              id,
              command,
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
  return [...ofRules, ...ofPatterns, ...ofPlan, ...cases.filter(({ draft }) => !draft).map(caseVerification)];
}

export function caseVerification(contract: CaseContract): Verification {
  const command = contract.commands.map(({ run }) => run).join('; ');
  return {
    key: `case:${contract.id}`,
    kind: 'case',
    contract,
    command,
    split: undefined,
    isRequired: contract.blocking,
  };
}

interface CommandSpec extends Place, Pick<VerifyCommand, 'command' | 'args' | 'blocking'> {
  readonly id: string;
  readonly level: EvidenceLevel;
  readonly patternId?: string;
}

function commandVerification(kind: Verification['kind'], key: string, spec: CommandSpec): Verification {
  const { id, file, span, args, blocking, level, patternId } = spec;
  const command = [spec.command, ...(args ?? [])].join(' ');
  const exitsZero = { id: 'exit-code', type: 'exit_code', operator: 'equals', expected: 0 } as const;
  const contract: CaseContract = {
    ...{ id, file, span, blocking, patternId, title: command, evidenceLevel: level },
    hash: digestOf(JSON.stringify([spec.command, args, level])).slice('sha256:'.length),
    kind: 'command',
    commands: [{ id, file, span, run: command, assertions: [exitsZero] }],
    requires: { fixtures: [], binaries: [], env: [], hint: undefined },
    ...{ triggers: [], excludes: [], unmetRequirements: [], dimension: undefined, timeoutSeconds: undefined },
    ...{ draft: false, declaredProbe: false, needsPreparedEnvironment: false },
  };
  const split: SplitCommand = args?.length
    ? { kind: 'argv', argv: [spec.command, ...args] }
    : splitCommand(spec.command);
  // A selected pattern is advice on what to test, so leaving it unrun is unproven scope and no more.
  return {
    key: `${kind}:${key}`,
    kind,
    contract,
    command,
    split,
    isRequired: blocking && kind !== 'pattern',
  };
}

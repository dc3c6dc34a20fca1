import type { CaseContract } from '../model/case';
import type { Blocked, CaseResult, CommandResult } from '../model/evidence';

const blockedExitCodes: Partial<Record<Blocked['reason'], number>> = {
  command_timeout: 124,
  executable_not_executable: 126,
  executable_not_found: 127,
};

function oracleStrength({ commands }: CaseContract): CaseResult['oracle_strength'] {
  const semantic = commands.filter(({ assertions }) => assertions.some(({ type }) => type !== 'exit_code'));
  if (semantic.length === 0) return 'exit_only';
  return semantic.length === commands.length ? 'semantic' : 'mixed';
}

function gateBlock({ unmetRequirements }: CaseContract): Blocked | null {
  if (unmetRequirements.length === 0) return null;
  return {
    reason: 'swqa_gate_unmet',
    message: `The commands passed, but the case does not meet its gates: ${unmetRequirements.join(', ')}.`,
    next_step: 'Cover what is missing, or change "quality_pilot.gates".',
  };
}

/** `ran` is the commands that were reached, or what stopped the case before the first of them. */
export function caseResult(contract: CaseContract, ran: readonly CommandResult[] | Blocked): CaseResult {
  const [commands, preflight] = 'reason' in ran ? [[], ran] : [ran, null];
  const stopper = commands.find(({ status }) => status !== 'PASS');
  const blocked = preflight ?? (stopper ? stopper.blocked : gateBlock(contract));
  const status = blocked ? 'BLOCK' : (stopper?.status ?? 'PASS');
  const strength = oracleStrength(contract);
  // A case that could not start is blocked however weak its checks are.
  const isProbe = !preflight && (contract.declaredProbe || strength !== 'semantic');
  const failure = stopper?.exit_code === 0 ? 1 : (stopper?.exit_code ?? 1);
  return {
    schema_version: 1,
    case_id: contract.id,
    title: contract.title,
    contract_hash: contract.hash,
    status,
    truth_status: isProbe ? 'HOLD' : status,
    partial_probe: isProbe,
    oracle_strength: strength,
    exit_code: blocked ? (blockedExitCodes[blocked.reason] ?? 2) : stopper ? failure : 0,
    kind: contract.kind,
    dimension: contract.dimension ?? null,
    evidence_level: contract.evidenceLevel,
    pattern_id: contract.patternId ?? null,
    blocking: contract.blocking,
    blocked,
    duration_ms: commands.reduce((sum, command) => sum + command.duration_ms, 0),
    commands,
  };
}

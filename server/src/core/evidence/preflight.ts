import { oneOf } from '../base/wording';
import type { CaseContract, Runtime } from '../model/case';
import type { Blocked } from '../model/evidence';

export interface Machine {
  hasFixture(path: string): Promise<boolean>;
  hasProgram(name: string): Promise<boolean>;
  hasVariable(name: string): boolean;
}

const everyday = [
  'PATH',
  'HOME',
  'LANG',
  'LC_ALL',
  'LC_CTYPE',
  'PYTHONPATH',
  'VIRTUAL_ENV',
  'TMPDIR',
  'TEMP',
  'TMP',
];
/** Few programs start on Windows without these. */
const windows = ['PATHEXT', 'SystemRoot', 'SystemDrive', 'ComSpec', 'USERPROFILE', 'APPDATA', 'LOCALAPPDATA'];

export function credentialNames(contract: CaseContract, runtime: Runtime | undefined): string[] {
  return [...contract.requires.env, ...(runtime?.credentials ?? [])];
}

/** The only variables that a case's commands receive. `present` names those that are set. */
export function allowedVariables(
  contract: CaseContract,
  runtime: Runtime | undefined,
  present: readonly string[],
): string[] {
  return [
    ...everyday,
    ...windows,
    ...present.filter(name => name.startsWith('QUALITY_PILOT_')),
    ...credentialNames(contract, runtime),
    ...(runtime?.targets ?? []),
  ];
}

/** Why a case cannot start here, if it cannot. Everything that is missing is named at once. */
export async function preflight(
  contract: CaseContract,
  runtime: Runtime | undefined,
  machine: Machine,
): Promise<Blocked | undefined> {
  const { draft, requires, needsPreparedEnvironment } = contract;
  if (draft) {
    return {
      reason: 'review_required_before_run',
      message: 'The case is a draft.',
      next_step: `A person reads its commands, and runs: sluice cases confirm ${contract.id}`,
    };
  }
  if (needsPreparedEnvironment && !runtime?.confirmed) {
    return {
      reason: 'environment_profile_required',
      message: 'The case needs a prepared local environment, and none is confirmed.',
      next_step:
        'Under "runtime" in .quality-pilot.yaml, set "execution_mode: local" and "environment_confirmed: true".',
    };
  }

  const prepared = needsPreparedEnvironment ? runtime : undefined;
  const missing: Blocked[] = [];
  for (const path of new Set([...requires.fixtures, ...(prepared?.fixtures ?? [])])) {
    if (await machine.hasFixture(path)) continue;
    missing.push({
      reason: 'fixture_missing',
      message: `${path} does not exist.`,
      next_step: `Provide ${path}.`,
    });
  }
  for (const names of requires.binaries) {
    if ((await Promise.all(names.map(name => machine.hasProgram(name)))).includes(true)) continue;
    const wanted = oneOf(names);
    missing.push({
      reason: 'binary_missing',
      message: `No program ${wanted} was found.`,
      next_step: `Install ${wanted}, on PATH.`,
    });
  }
  for (const name of new Set(credentialNames(contract, prepared))) {
    if (machine.hasVariable(name)) continue;
    missing.push({
      reason: 'credential_env_missing',
      message: `${name} is not set.`,
      next_step: `Set ${name} where Sluice starts.`,
    });
  }
  const [first] = missing;
  return (
    first && {
      reason: first.reason,
      message: missing.map(each => each.message).join(' '),
      next_step: requires.hint?.trim() ?? missing.map(each => each.next_step).join(' '),
    }
  );
}

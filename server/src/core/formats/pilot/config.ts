import { Lines } from '../../base/lines';
import { Refusal } from '../../base/refusal';
import { notFields } from '../../documents/host-fields';
import { fieldOf, stringOf, stringsOf } from '../../documents/tree';
import { parseYaml } from '../../documents/yaml';
import type { Runtime } from '../../model/case';
import { scalarOf } from './commands';
import { asYaml11 } from './yaml11';

export const pilotConfigPath = '.quality-pilot.yaml';

/** What cases need from AI Quality Pilot's config. The rest of it is not checked. */
export function readPilotConfig(text: string): { casesFolder: string; runtime: Runtime } {
  const parsed = parseYaml(text);
  const fault = [...parsed.problems, ...notFields(parsed.root)].find(({ code }) => code !== 'duplicate-key');
  if (fault) {
    const { line, column } = new Lines(text).positionAt(fault.span.start);
    throw new Refusal('pilot_config_invalid', `${pilotConfigPath}:${line}:${column}: ${fault.message}`);
  }
  const root = parsed.root && asYaml11(text, parsed.root);
  const runtime = fieldOf(root, 'runtime');
  const texts = (key: string): string[] =>
    [stringOf(runtime, key) ?? [], stringsOf(runtime, key)]
      .flat()
      .map(({ value }) => value.trim())
      .filter(Boolean);
  return {
    casesFolder: stringOf(fieldOf(root, 'paths'), 'cases')?.value ?? '.quality-pilot-project/cases',
    runtime: {
      // Sluice runs commands here, so a remote environment is not the one that was confirmed.
      confirmed:
        scalarOf(runtime, 'environment_confirmed')?.value === true &&
        !texts('execution_mode').includes('remote'),
      fixtures: texts('fixture_paths'),
      credentials: texts('credential_envs'),
      targets: [...texts('binary_env'), ...texts('target_host_env')],
    },
  };
}

import { builtinPerspectivesSource, builtinTestsSource } from '../formats/packs/builtin';

/** The text of a new pack: a small one that extends the built-in pack, or a full copy of it. */
export interface StarterOptions {
  readonly project: string;
  readonly full: boolean;
}

/** The built-in pattern that every change to source code selects. */
export const unitPattern = 'TP-11';

const packId = (project: string, suffix: string): string =>
  JSON.stringify(`${project.replace(/\s+/g, '-')}-${suffix}`);
const renamed = (text: string, id: string): string =>
  text.replace(/"pack_id": "[^"]*"/, () => `"pack_id": ${id}`);

export function starterPerspectives({ project, full }: StarterOptions): string {
  const id = packId(project, 'review');
  if (full) return renamed(builtinPerspectivesSource.text, id);
  return `{
  "pack_id": ${id},
  "version": "1.0.0",
  // Starts from the built-in perspectives. An entry with a built-in id overrides the fields that it sets.
  "extends": "builtin",
  "perspectives": [
    // {
    //   "id": "TEAM-01",
    //   "name": "Money handling",
    //   "llm_focus": ["Is every amount an integer of minor units?"],
    //   "trigger_paths": ["src/billing/**"]
    // }
  ],
  "risk_rules": [
    // { "paths": ["src/billing/**"], "level": "Cliff", "reason": "It moves money." }
  ]
}
`;
}

export function starterTestPatterns({ project, full }: StarterOptions, command?: string): string {
  const id = packId(project, 'tests');
  const key = `"id": "${unitPattern}",`;
  const setting = `"command": ${JSON.stringify(command ?? 'npm test')}`;
  if (full) {
    const text = renamed(builtinTestsSource.text, id);
    return command === undefined ? text : text.replace(key, () => `${key}\n      ${setting},`);
  }
  return `{
  "pack_id": ${id},
  "version": "1.0.0",
  // Starts from the built-in classes and patterns. An entry with a built-in id overrides the fields that it sets.
  "extends": "builtin",
  "patterns": [
    ${command === undefined ? '// ' : ''}{ ${key} ${setting} }
  ]
}
`;
}

export function starterConfig(base: string | undefined): string {
  const setting = base === undefined ? '// "base": "origin/main"' : `"base": ${JSON.stringify(base)}`;
  return `{\n  // The branch that changes merge into. Commands compare with it unless they are given a scope.\n  ${setting}\n}\n`;
}

import { remember } from '../../../../core/base/collections';
import { hazardOfTask } from '../hazards';
import { commandIn } from '../words';
import type { ManifestFormat } from './manifest';

const wordsOf = (text: string): string[] => text.split(/\s+/).filter(Boolean);

// Only make itself can say what a Makefile means, and asking it would run the file's $(shell) calls.
function targetsOf(makefile: string): Map<string, { text: string; calls: string[] }> {
  const lines = makefile.replace(/\\\r?\n/g, ' ').split(/\r?\n/);
  const targets = new Map<string, { text: string; calls: string[] }>();
  const variables = new Map<string, string>();
  let current: string[] = [];
  let isInDefine = false;
  const addRecipe = (written: string): void => {
    const recipe = written.replace(/\$[({](\w+)[)}]/g, (whole, name: string) => variables.get(name) ?? whole);
    const [, called = ''] = /(?:\$[({]MAKE[)}]|\bmake)\s(.*)/.exec(recipe) ?? [];
    for (const target of current.flatMap(name => targets.get(name) ?? [])) {
      target.text += `${recipe.trim()}\n`;
      target.calls.push(...wordsOf(called));
    }
  };
  for (const line of lines) {
    if (/^(?:define|endef)\b/.test(line)) isInDefine = line.startsWith('define');
    if (isInDefine) continue;
    if (line.startsWith('\t')) {
      addRecipe(line);
      continue;
    }
    const [, variable, value = ''] = /^(?:export )?(\w+)\s*[:?]{0,2}=(.*)/.exec(line) ?? [];
    if (variable !== undefined) variables.set(variable, value.trim());
    const [, names, needs = '', recipe = ''] =
      /^([^\s#:=][^#:=]*)::?(?![:=])([^#;=]*)(?:;(.*)|#.*)?$/.exec(line) ?? [];
    if (names === undefined) continue;
    current = wordsOf(names);
    for (const name of current)
      remember(targets, name, () => ({ text: '', calls: [] })).calls.push(...wordsOf(needs));
    addRecipe(recipe);
  }
  return targets;
}

export const make: ManifestFormat = {
  manifests: ['Makefile', 'makefile', 'GNUmakefile'],
  endings: ['c', 'h', 'cc', 'cpp', 'go', 'rs', 'py', 'js', 'ts', 'java', 'rb', 'sh'],
  entryPoints({ folder, text }) {
    const targets = targetsOf(text);
    const phony = targets.get('.PHONY')?.calls ?? [];
    // The rest are files, patterns and make's own settings.
    const commands = [...targets.keys()].filter(
      name => phony.includes(name) || /^[A-Za-z][\w-]*$/.test(name),
    );
    return commands.map(name => ({
      kind: 'target',
      name,
      command: commandIn(folder, 'make', name),
      objection: hazardOfTask(targets, name),
    }));
  },
};

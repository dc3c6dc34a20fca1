import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { cli } from '../project.js';

const pathOf = index => `lib/part${index % 40}/file${index}.js`;

function resultOf(index) {
  // The blockers come last, where a cap would cut them off.
  const level = index < 4000 ? 'warning' : 'error';
  const region = { startLine: 1 + Math.floor(index / 2000), startColumn: 1, endColumn: 7 };
  return {
    ruleId: `rule-${index % 25}`,
    level,
    message: { text: `Fault ${index} of the ${level} kind.` },
    locations: [{ physicalLocation: { artifactLocation: { uri: pathOf(index % 2000) }, region } }],
  };
}

/** Replaces the sample's change with 2,000 new files, on which a linter has 5,000 findings. Of those, 1,000 block. */
export function makeLargeChange(cwd) {
  execFileSync('git', ['stash', '--quiet', '--include-untracked'], { cwd });
  for (let index = 0; index < 2000; index++) {
    const path = join(cwd, pathOf(index));
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, ['a', 'b', 'c'].map(name => `export const ${name}${index} = ${index};\n`).join(''));
  }
  const results = Array.from({ length: 5000 }, (_, index) => resultOf(index));
  const input = JSON.stringify({
    version: '2.1.0',
    runs: [{ tool: { driver: { name: 'linter' } }, results }],
  });
  execFileSync(process.execPath, [cli, 'findings', 'import', '-'], { cwd, input, stdio: ['pipe', 'ignore'] });
}

// Measures each piece of work beside its baseline. `npm run bench -- NAME...` runs only those groups.
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { check, preview } from './commands.js';
import { local } from './measure.js';
import { pullRequests } from './pull-requests.js';
import { agreement, related } from './related-tests.js';
import { reviewQuality } from './review/run.js';
import { scaling } from './scaling.js';
import { selection } from './selection.js';
import { keystrokes, memory, save } from './servers.js';
import { sizes } from './sizes.js';

const groups = { check, selection, preview, save, related, keystrokes, memory, scaling, sizes };
const named = process.argv.slice(2);
// These need clones and time nothing, so they run only when they are named.
const replays = ['pull-requests', 'agreement', 'review'];
const chosen = named.length > 0 ? named.filter(name => !replays.includes(name)) : Object.keys(groups);
if (chosen.some(name => !(name in groups)))
  throw new Error(`The groups are ${[...Object.keys(groups), ...replays].join(', ')}.`);

// Node would load these at every start, which adds the same to both sides and flatters the ratio.
delete process.env.NODE_EXTRA_CA_CERTS;

const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'sluice-bench-')));
try {
  const outfile = join(scratch, 'inside.cjs');
  buildSync({
    entryPoints: [local('inside.ts')],
    outfile,
    bundle: true,
    platform: 'node',
    mainFields: ['module', 'main'],
    logLevel: 'error',
  });
  const inside = createRequire(import.meta.url)(outfile);

  if (named.includes('pull-requests')) await pullRequests(inside);
  if (named.includes('agreement')) agreement();
  if (named.includes('review')) reviewQuality(scratch);
  if (chosen.length > 0) {
    console.log(`Node ${process.version}, ${cpus().length} cores of ${cpus()[0].model}\n`);
    console.log('| Work | Sluice | Baseline | Ratio | Target |\n| --- | --- | --- | --- | --- |');
  }
  for (const name of chosen) {
    for (const { work, ours, baseline, unit, atMost } of await groups[name](scratch, inside)) {
      const show = value => `${value.toFixed(value < 20 ? 1 : 0)} ${unit}`;
      const verdict = ours / baseline <= atMost ? 'met' : 'missed';
      console.log(
        `| ${work} | ${show(ours)} | ${show(baseline)} | ${(ours / baseline).toPrecision(3)} | ${atMost}, ${verdict} |`,
      );
    }
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { expect, test } from 'vitest';
import { temporaryFolder } from '../support/temporary-folder';

const page = readFileSync('docs/tutorial.md', 'utf8').replaceAll('\r\n', '\n');
const inTerminal = 'import pty, sys; pty.spawn(sys.argv[1:])';
const runIds = /(?:\b\d{8}-\d{6}-|(?<=^Run ))([0-9a-f]{6})\b/gm;
const shortIdsIn = text => [...text.matchAll(runIds)].map(([, short]) => short);

/** Runs a line of shell in a pseudo-terminal, types `answer` if it asks, and gives what is on the screen. */
async function typed(command, answer, options) {
  const child = spawn('python3', ['-c', inTerminal, 'sh', '-c', command], options);
  let screen = '';
  const isAsking = () => screen.includes('type the last six characters');
  child.stdout.setEncoding('utf8').on('data', text => {
    const hadAsked = isAsking();
    screen += text;
    if (!hadAsked && isAsking()) child.stdin.write(`${answer}\r`);
  });
  await once(child, 'close');
  return stripVTControlCharacters(screen).replaceAll('\r', '');
}

/** The whole output, in which `…` stands for anything. */
const patternOf = shown =>
  new RegExp(
    `^${shown
      .replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')
      .replace(/^…\n/gm, '(?:.*\\n)*?')
      .replaceAll('…', '[^]*?')}$`,
  );

function applyEdits(path, diff) {
  for (const hunk of diff.split('…\n')) {
    const [before, after] = [/^\+.*\n/gm, /^-.*\n/gm].map(other =>
      hunk.replace(other, '').replace(/^./gm, ''),
    );
    const text = readFileSync(path, 'utf8');
    expect(text).toContain(before);
    writeFileSync(path, text.split(before).join(after));
  }
}

test.skipIf(process.platform === 'win32')('the tutorial does what it shows', async () => {
  const home = temporaryFolder();
  writeFileSync(join(home, '.gitconfig'), '[user]\nname = Reader\nemail = reader@example.test\n');
  const env = {
    HOME: home,
    PATH: [join(home, 'npm/bin'), process.env.PATH].join(delimiter),
    NO_COLOR: '1',
    npm_config_prefix: join(home, 'npm'),
    npm_config_offline: 'true',
    npm_config_progress: 'false',
  };
  let cwd = process.cwd();
  let screen = '';

  const blocks = page.matchAll(/(?:In `(\S+)`.*\n\n```diff|```console)\n([^]*?)```/g);
  for (const [, edited, block] of blocks) {
    if (edited) applyEdits(join(cwd, edited), block);
    for (const [, command, shown] of block.matchAll(/^\$ (.*)\n((?:(?!\$ ).*\n)*)/gm)) {
      if (command.startsWith('cd ~')) {
        cwd = join(home, command.slice('cd ~'.length));
        continue;
      }
      const latest = shortIdsIn(screen).at(-1);
      const output = await typed(command.replace(shortIdsIn(page).at(-1), latest), latest, { cwd, env });
      screen += output;

      // The page's first run stands for the first real one, and so on.
      const [real, onPage] = [screen, page].map(text => [...new Set(shortIdsIn(text))]);
      const alike = (text, ids) =>
        ids.reduce((rest, id, index) => rest.replaceAll(id, `RUN${index}`), text.replace(runIds, '$1'));
      expect(alike(output, real), command).toMatch(patternOf(alike(shown, onPage)));
    }
  }
  expect(screen).toContain('Finished run');
});

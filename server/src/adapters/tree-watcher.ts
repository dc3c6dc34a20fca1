// A killed Sluice runs no code, so a second process ends its commands. Each line of its input lists those that
// are running, as "PID:START" with the start in Unix milliseconds. When the pipe closes, it acts on the last line.
import type { SpawnOptions } from 'node:child_process';
import { join } from 'node:path';

/** A descendant may lead a group of its own, as a browser under test does. Without `ps`, none is found. */
const posixScript = `
while read -r line; do running=$line; done
for command in $running; do roots="$roots \${command%:*}"; done
[ -n "$roots" ] || exit 0
descendants=$(ps -A -o pid= -o ppid= -o pgid= | awk -v level="$roots" '
  { below[$2] = below[$2] " " $1; below[$3] = below[$3] " " $1 }
  END {
    while (count = split(level, pids)) {
      level = ""
      for (i = 1; i <= count; i++) { level = level below[pids[i]]; delete below[pids[i]] }
      print level
    }
  }')
for leader in $roots $descendants; do kill -9 "-$leader"; done`;

const windowsListing =
  'Get-CimInstance Win32_Process | Where-Object CreationDate | ForEach-Object ' +
  "{ ($_.ProcessId, $_.ParentProcessId, $_.CreationDate.ToFileTimeUtc()) -join ' ' }";

/**
 * Windows ends each command with Sluice, through Node's job object, and leaves their descendants, which taskkill
 * then cannot find. They still name their parent's id. Ids are reused, so start times must agree too.
 */
const windowsScript = `
let input = '';
process.stdin.on('data', text => (input = (input + text).slice(-65536))).on('close', () => {
  const running = [...(input.split('\\n').at(-2) ?? '').matchAll(/(\\d+):(\\d+)/g)];
  if (running.length === 0) return;
  const killedAt = Date.now();
  const args = ['-NoProfile', '-NonInteractive', '-Command', process.argv[2]];
  const listing = require('node:child_process').execFileSync(process.argv[1], args, { windowsHide: true });
  const rows = [...String(listing).matchAll(/(\\d+) (\\d+) (\\d+)/g)]
    .map(([, pid, ppid, fileTime]) => ({ pid, ppid, start: fileTime / 1e4 - 11644473600000 }));
  const tree = new Map(running.map(([, pid, start]) => [pid, Number(start)]));
  for (const { pid, start } of rows) if (start > killedAt) tree.delete(pid);
  for (const [parent, parentStart] of tree)
    for (const { pid, ppid, start } of rows) {
      if (ppid !== parent || start < parentStart - 100) continue;
      tree.set(pid, start);
      try { process.kill(Number(pid), 'SIGKILL'); } catch {}
    }
});`;

export function watcherCall(
  platform: NodeJS.Platform,
  { PATH, SystemRoot = 'C:\\Windows' }: NodeJS.ProcessEnv,
): [program: string, args: string[], options: SpawnOptions] {
  if (platform !== 'win32') return ['/bin/sh', ['-c', posixScript], { cwd: '/', env: { PATH } }];
  const powershell = join(SystemRoot, 'System32', 'WindowsPowerShell', 'v1.0', 'powershell.exe');
  return [
    process.execPath,
    ['-e', windowsScript, powershell, windowsListing],
    { cwd: SystemRoot, env: { PATH, SystemRoot, ELECTRON_RUN_AS_NODE: '1' }, windowsHide: true },
  ];
}

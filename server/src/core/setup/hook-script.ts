const start = '# >>> sluice >>>';
const end = '# <<< sluice <<<';

/** Git's local settings that say how to start a Sluice that is not on the PATH. */
export const launcherSettings = { runner: 'sluice.runner', script: 'sluice.script' } as const;

/** Added to the name of a hook that cannot hold the block. A dot would make Node take it for an extension. */
export const setAsideSuffix = '-before-sluice';

// The file may be tracked, so this names no path. The subshell keeps its variables from the rest of the hook.
// On Windows, lefthook puts it between double quotes unescaped. So it has none, and turns off splitting and globs.
export const gateScript: readonly string[] = [
  '(',
  '  command -v sluice >/dev/null && exec sluice gate --hook',
  '  IFS=; set -f',
  `  runner=$(git config --local ${launcherSettings.runner}) && script=$(git config --local ${launcherSettings.script}) &&`,
  '    command -v $runner >/dev/null && [ -f $script ] && exec $runner $script gate --hook',
  `  echo 'Sluice was not found, so this commit was not checked. Install it, then run' >&2`,
  `  echo 'sluice hook install, or in VS Code, Sluice: Install Pre-commit Hook.' >&2`,
  '  exit 1',
  ') || exit',
];

/** Lines that Sluice can find again, in any file whose comments start with `#`. */
export function marked(lines: readonly string[]): string {
  return [start, '# "sluice hook uninstall" removes this block.', ...lines, end, ''].join('\n');
}

const block = marked(gateScript);
const markedBlock = new RegExp(`^${start}[ \\t\\r]*\\n[^]*?^${end}[ \\t\\r]*(?:\\n|$)`, 'm');
const shellShebang = /^#![ \t]*(?:\S*\/env[ \t]+(?:-S[ \t]+)?|\S*\/)(?:ba|da|a|k|z)?sh(?:\.exe)?(?=\s)/;
// Husky 8 starts the script again from the line that loads it, so anything above that line runs twice.
const preamble = /^[^]*?^(?:\.|source)[ \t].*\/husky\.sh\b.*\r?\n|^(?<![^])#!.*\r?\n/m;

/** The hook that Sluice writes where there was none. On Windows, the pre-commit framework cannot start `/bin/sh`. */
export const emptyHook = '#!/usr/bin/env sh\n# Written by "sluice hook install".\n';

// The pre-commit framework adds ".legacy" to this file's name, and not to that of the one set aside.
const setAside = `"\${0%.legacy}${setAsideSuffix}"`;

/** The same, where a hook was set aside. Git skips one that is not executable, and so does this. */
export const forwardingHook = `${emptyHook}[ ! -x ${setAside} ] || exec ${setAside} "$@"\n`;

/** Which of those two a hook is without its block, as any release wrote them. */
export function ownHookOf(hook: string): string | undefined {
  const rest = withoutBlock(hook)
    .replaceAll('\r\n', '\n')
    .replace(/^#!\/bin\/sh/, '#!/usr/bin/env sh')
    .replaceAll(`"$0${setAsideSuffix}"`, () => setAside);
  return [emptyHook, forwardingHook].find(own => own === rest);
}

export function hasBlock(hook: string): boolean {
  return markedBlock.test(hook);
}

/** Whether a marker has lost its partner or is repeated, so that the block's extent is unknown. */
export function hasStrayMarker(hook: string): boolean {
  const rest = withoutBlock(hook);
  return rest.includes(start) || rest.includes(end) || hook.split(start).length > 2;
}

/** Takes one character for each byte. Git and husky give a text with no `#!` line to sh. */
export function isShellScript(hook: string): boolean {
  if (hook.includes('\0') || hook.startsWith('\xEF\xBB\xBF')) return false;
  return !hook.startsWith('#!') || (shellShebang.test(hook) && hook.includes('\n'));
}

/** The block goes first, where no `exit`, `exec` or `cd` of the hook's own can affect it. */
export function withBlock(hook: string): string {
  if (hasBlock(hook)) return hook.replace(markedBlock, () => block);
  const at = preamble.exec(hook)?.[0].length ?? 0;
  return hook.slice(0, at) + block + hook.slice(at);
}

export function withoutBlock(hook: string): string {
  return hook.replace(markedBlock, '');
}

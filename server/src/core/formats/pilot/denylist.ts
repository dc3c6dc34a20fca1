// This catches accidents, as AI Quality Pilot's list does. It is no sandbox: a case can run anything else.
const denied: readonly (readonly [what: string, pattern: RegExp])[] = [
  [
    'deletes an absolute path',
    /\brm\s+(?:-[\w-]{1,20}\s+){0,5}(?:-[a-z]{0,9}[rf][a-z]{0,9}|--recursive|--force)\s+(?:-[\w-]{1,20}\s+){0,5}["']?\//i,
  ],
  ['writes to a disk device', />\s*\/dev\/(?:[shv]d[a-z]|xvd|nvme|mmcblk|r?disk)/i],
  ['writes to a device', /\bdd\s[^\n;|&]{0,500}\bof=\/dev\//i],
  ['formats a disk', /\bmkfs\b/i],
  ['has a word that stops the machine', /\b(?:shutdown|reboot|poweroff)\b/i],
  ['changes who may use an absolute path', /\b(?:chmod\s+-R\s+0?777|chown\s+-R\s+\S{1,200})\s+["']?\//i],
  ['pipes a download to a shell', /\b(?:curl|wget)\b[^\n|]{0,2000}\|\s*(?:sudo\s+)?(?:ba|z|da)?sh\b/i],
];

/** Why a shell command is not run, if it is not. */
export function denial(command: string): string | undefined {
  const [what] = denied.find(([, pattern]) => pattern.test(command)) ?? [];
  return what && `This command ${what}, so Sluice does not run it.`;
}

export const denialNextStep = 'Reword the command, or move it into a script that is reviewed.';

export interface Installation {
  /** The editor's own executable, which acts as Node when asked to. */
  readonly node: string;
  readonly script: string;
  /** Where the sh shim is kept. */
  readonly shim: string;
}

const moved =
  'Sluice has moved or was removed. Open VS Code to repair this command, or install Sluice again.';

const forSh = (path: string): string => `'${path.replaceAll("'", "'\\''")}'`;
const forCmd = (path: string): string => path.replaceAll('%', '%%');

/** Git for Windows runs this one too. */
export function shShim({ node, script, shim }: Installation): string {
  return `#!/bin/sh
if [ -f ${forSh(node)} ] && [ -f ${forSh(script)} ]; then
  export ELECTRON_RUN_AS_NODE=1 SLUICE_SHIM=${forSh(shim)}
  exec ${forSh(node)} ${forSh(script)} "$@"
fi
echo '${moved}' >&2
exit 127
`;
}

/** cmd.exe reads a script in the console's code page, so a path that is not ASCII needs UTF-8 for a moment. */
export function cmdShim({ node, script }: Omit<Installation, 'shim'>): string {
  const paths = [`set "sluice_node=${forCmd(node)}"`, `set "sluice_script=${forCmd(script)}"`];
  // By its path, since cmd.exe looks in the repository first. It would use up input that is meant for Sluice.
  const chcp = '%SystemRoot%\\System32\\chcp.com';
  const inUtf8 = [
    `for /f "tokens=2 delims=:." %%p in ('${chcp} ^<nul') do set "sluice_page=%%p"`,
    `${chcp} 65001 <nul >nul`,
    ...paths,
    `${chcp} %sluice_page% <nul >nul`,
  ];
  return [
    '@echo off',
    'setlocal DisableDelayedExpansion',
    ...(/^[ -~]*$/.test(node + script) ? paths : inUtf8),
    ...['node', 'script'].map(part => `if not exist "%sluice_${part}%" (echo ${moved} 1>&2 & exit /b 127)`),
    'set "ELECTRON_RUN_AS_NODE=1"',
    'set "SLUICE_SHIM=%~dp0sluice"',
    '"%sluice_node%" "%sluice_script%" %*',
    'exit /b %errorlevel%',
    '',
  ].join('\r\n');
}

import * as vscode from 'vscode';
import type { Sluice } from './sluice';

const criteriaFiles: vscode.DocumentFilter[] = [
  '**/.sluice/**',
  '**/{review-perspective-pack,test-pattern-pack}*.json',
  '**/{SKILL.md,*.instructions.md,*.mdc,.coderabbit.yaml,.coderabbit.yml,greptile.json}',
  '**/{AGENTS,AGENTS.override,CLAUDE,CLAUDE.local,GEMINI,REVIEW,BUGBOT,copilot-instructions}.md',
  '**/{.clinerules,.continuerules,.cursorrules,.windsurfrules}',
  '**/{.claude,.continue,.devin,.windsurf}/rules/**',
  '**/{.clinerules,.greptile}/**',
  '**/.kiro/steering/**',
  '**/.gemini/styleguide.md',
].map(pattern => ({ scheme: 'file', pattern }));

/** Starts the server once the window has a repository or an open criteria file, and not before. */
export function startWhenNeeded({ server, repositories }: Sluice): vscode.Disposable {
  const start = (): void => void server.start().catch((error: unknown) => server.log.error(String(error)));
  const onDocument = (document: vscode.TextDocument): void => {
    if (!server.isStarted && vscode.languages.match(criteriaFiles, document) > 0) start();
  };
  const onFolders = async (): Promise<void> => {
    const found = await Promise.all(
      (vscode.workspace.workspaceFolders ?? []).map(({ uri }) => isNearRepository(uri)),
    );
    if (found.includes(true)) start();
    else if (!server.isStarted) repositories.noteNoRepository();
  };

  vscode.workspace.textDocuments.forEach(onDocument);
  void onFolders();
  const newRepositories = vscode.workspace.createFileSystemWatcher('**/.git{,/HEAD}', false, true, true);
  return vscode.Disposable.from(
    newRepositories,
    newRepositories.onDidCreate(start),
    vscode.workspace.onDidOpenTextDocument(onDocument),
    vscode.workspace.onDidChangeWorkspaceFolders(onFolders),
  );
}

/** A cheap look for `.git` in, above or just below a folder. The server asks git for the truth. */
async function isNearRepository(folder: vscode.Uri): Promise<boolean> {
  const { fs } = vscode.workspace;
  const hasGit = (uri: vscode.Uri): Thenable<boolean> =>
    fs.stat(vscode.Uri.joinPath(uri, '.git')).then(
      () => true,
      () => false,
    );
  const upwards = folder.path
    .split('/')
    .map((_, levels) => vscode.Uri.joinPath(folder, '../'.repeat(levels)));
  if ((await Promise.all(upwards.map(hasGit))).includes(true)) return true;
  const entries = await fs.readDirectory(folder).then(undefined, () => []);
  const children = entries
    .filter(([, type]) => type & vscode.FileType.Directory)
    .map(([name]) => vscode.Uri.joinPath(folder, name));
  return (await Promise.all(children.map(hasGit))).includes(true);
}

import {
  DidChangeWatchedFilesNotification,
  type Disposable,
  FileChangeType,
  type FileSystemWatcher,
} from 'vscode-languageserver/node';
import { URI } from 'vscode-uri';
import type { Feature } from '../feature';
import type { Project } from '../project';
import { pathOf } from '../projects';
import type { RefreshCause } from '../refresher';
import { Saves } from '../saves';

// Git's own traffic that says nothing of the change: objects, reflogs, caches, locks and drafts of messages.
const gitNoise =
  /\/\.git\/((worktrees\/[^/]+\/)?(objects\/|logs\/|lfs\/|sluice-cache(\/|$)|FETCH_HEAD$|COMMIT_EDITMSG$)|.*\.lock(\/|$))/;

/** Keeps projects current with edits, saves, staging, commits and branch switches. */
export const watching: Feature = ({
  host,
  connection,
  documents,
  client,
  projects,
  refresher,
  rediscover,
  onDidDiscover,
  logError,
}) => {
  const touch = (uri: string, cause: RefreshCause): void => {
    projects.locate(uri).then(file => file && refresher.schedule(file.project, cause), logError);
  };
  documents.onDidChangeContent(({ document }) => touch(document.uri, 'buffer'));
  // Not every editor watches files, so opening and saving one also count as news from the disk.
  const watches = client.workspace?.didChangeWatchedFiles;
  if (!watches?.dynamicRegistration) documents.onDidOpen(({ document }) => touch(document.uri, 'disk'));
  const saves = new Saves(host.disk);
  documents.onDidSave(
    ({ document: { uri } }) => void saves.note(uri).then(() => touch(uri, 'save'), logError),
  );
  documents.onDidClose(({ document }) => touch(document.uri, 'buffer'));

  connection.onDidChangeWatchedFiles(({ changes }) => {
    const paths = changes.filter(({ uri }) => !gitNoise.test(uri)).flatMap(({ uri }) => pathOf(uri) ?? []);
    const isKnown = (path: string): boolean => projects.listed.some(project => project.watches(path));
    const isAdded = paths.some(path => /[\\/]\.git([\\/]HEAD)?$/.test(path) && !isKnown(path));
    const isReplaced = changes.some(
      ({ uri, type }) => uri.endsWith('/.git') && type !== FileChangeType.Changed,
    );
    if (isAdded || isReplaced) return void rediscover().catch(logError);
    saves.withoutEchoes(paths).then(news => {
      for (const project of projects.all)
        if (news.some(path => project.watches(path))) refresher.schedule(project, 'disk');
    }, logError);
  });

  if (!watches?.dynamicRegistration) return;
  const register = (watchers: FileSystemWatcher[]): Promise<Disposable> =>
    connection.client.register(DidChangeWatchedFilesNotification.type, { watchers });
  const registrations = new Map<Project | undefined, Promise<Disposable>>();

  onDidDiscover(async () => {
    if (!registrations.has(undefined))
      await registrations.set(undefined, register([{ globPattern: '**/*' }])).get(undefined);
  });
  refresher.add(async project => {
    const registration = registrations.get(project);
    if (project.isListed && !registration && watches.relativePatternSupport) {
      await registrations.set(project, register(repositoryWatchers(project))).get(project);
    } else if (!project.isListed && registration) {
      registrations.delete(project);
      (await registration).dispose();
    }
  });
};

/** The root may lie above the folder that is open, and a worktree keeps its git files somewhere else again. */
function repositoryWatchers(project: Project): FileSystemWatcher[] {
  const { gitDirectory, commonDirectory } = project.workspace.repository;
  const watcher = (baseUri: string, pattern: string): FileSystemWatcher => ({
    globPattern: { baseUri, pattern },
  });
  return [
    watcher(project.root, '**/*'),
    watcher(URI.file(gitDirectory).toString(), '*'),
    watcher(
      URI.file(commonDirectory).toString(),
      '{packed-refs,config,info/**,refs/**,reftable/**,sluice/**}',
    ),
  ];
}

import { dirname, sep } from 'node:path';

const hostFolders =
  /^\.(sluice|claude|github|cursor|river|agents|clinerules|continue|devin|gemini|greptile|kiro|windsurf)$/;

/**
 * The folder to treat as the root for a file or folder outside any repository. It lies above a host's
 * own folder, and above a skill's, since their names decide how a file is read.
 */
export function looseRoot(path: string, kind: 'file' | 'skill-folder' | 'folder'): string {
  const names = path.split(sep);
  const host = names.findLastIndex(name => hostFolders.test(name));
  const marker = host > 0 ? host : names.lastIndexOf('skills');
  if (marker > 0) return names.slice(0, marker).join(sep) + (marker === 1 ? sep : '');
  if (kind === 'folder') return path;
  return dirname(kind === 'file' ? dirname(path) : path);
}

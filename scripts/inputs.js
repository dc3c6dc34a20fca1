import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('..', import.meta.url));
export const changedAt = path => statSync(join(root, path), { throwIfNoEntry: false })?.ctimeMs ?? 0;

const generated = join('server', 'src', 'generated');
const within = folder => [
  folder,
  ...readdirSync(join(root, folder), { recursive: true }).map(path => join(folder, path)),
];

/** When anything that the build reads last changed. Folders count, so that a deletion does too. */
export function inputsChangedAt() {
  const inputs = [
    'package.json',
    'package-lock.json',
    ...['client', 'server', 'schemas', 'scripts'].flatMap(within),
  ];
  return Math.max(...inputs.filter(path => !path.startsWith(generated)).map(changedAt));
}

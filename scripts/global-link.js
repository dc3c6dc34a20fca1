import { existsSync, mkdirSync, readFileSync, realpathSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './inputs.js';

/**
 * In `npm install --global git+...` without --install-links, npm links its temporary clone into the global
 * folder, unpacks the package through that link, deletes the clone, and reports success. This puts back the
 * empty folder that it meant to unpack into.
 */
export function undoLinkToTemporaryClone() {
  const { npm_config_global: isGlobal, npm_config_global_prefix: prefix } = process.env;
  if (isGlobal !== 'true' || !prefix || !/_cacache[\\/]tmp[\\/]git-clone/.test(root)) return;
  const { name } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  const installed = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules', name);
  if (!existsSync(installed) || realpathSync(installed) !== realpathSync(root)) return;
  unlinkSync(installed);
  mkdirSync(installed);
}

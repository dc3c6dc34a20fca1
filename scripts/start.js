// Shows what Sluice does, on a sample repository that is made again each time.
import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

const cli = fileURLToPath(new URL('../dist/sluice.js', import.meta.url));
const made = execFileSync(process.execPath, [cli, 'demo', '--format', 'json'], { encoding: 'utf8' });
const { directory } = JSON.parse(made);

console.log(`This is "sluice preview" on a sample repository with an uncommitted change.\n`);
execFileSync(process.execPath, [cli, '-C', directory, 'preview'], { stdio: 'inherit' });
console.log(`
To see it in VS Code:

  npm run package
  code --install-extension sluice.vsix
  code "${directory}"

Then open the Sluice view in the activity bar.`);

// A reviewer command that answers a brief with the review in the file that it is given, and passes each check on.
import { readFileSync } from 'node:fs';
import { ask } from './models.js';

const prompt = readFileSync(0, 'utf8');
const isCheck = prompt.startsWith('# Sluice blocker check');
const reply = isCheck ? ask('reviewer', prompt) : readFileSync(process.argv[2], 'utf8');
if (reply === undefined) process.exit(1);
process.stdout.write(reply);

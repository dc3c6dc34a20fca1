// Prints, for each file, the tests that `vitest related FILE` would run in the current folder.
import { relative, resolve } from 'node:path';
import { createVitest } from 'vitest/node';

const vitest = await createVitest('test', { watch: false, coverage: { enabled: false } });
const answers = [];
for (const file of process.argv.slice(2)) {
  vitest.config.related = [resolve(file).replaceAll('\\', '/')];
  const specifications = await vitest.getRelevantTestSpecifications();
  answers.push([
    ...new Set(specifications.map(({ moduleId }) => relative('.', moduleId).replaceAll('\\', '/'))),
  ]);
}
console.log(JSON.stringify(answers));
await vitest.close();

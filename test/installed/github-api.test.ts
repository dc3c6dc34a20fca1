import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { x } from 'tinyexec';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { githubServer } from '../support/github-server';
import { departuresFrom } from '../support/openapi';
import { useEveryMethod } from '../support/pull-requests';

const cwd = mkdtempSync(join(tmpdir(), 'sluice-github-api-'));
const run = (command, ...args) => x(command, args, { throwOnError: true, nodeOptions: { cwd } });
const described = name => `package/generated/${name}.json`;
const editions = [
  ['api.github.com', ''],
  ['ghes-3.17', '/api/v3'],
];
let validateGraphql;

// The REST package unpacks to over 400 MB, so it is no dependency, and only two of its files are taken.
beforeAll(async () => {
  const { stdout } = await run('npm', 'pack', '--silent', '--prefer-offline', '@octokit/openapi@24.0.0');
  await run('tar', '-xzf', stdout.trim(), ...editions.map(([name]) => described(name)));
  const flags = ['--prefix', cwd, '--prefer-offline', '--ignore-scripts', '--no-audit'];
  await run('npm', 'install', ...flags, '@octokit/graphql-schema@16.0.0');
  const entry = pathToFileURL(join(cwd, 'node_modules/@octokit/graphql-schema/index.js'));
  validateGraphql = (await import(entry.href)).validate;
}, 180_000);
afterAll(() => rmSync(cwd, { recursive: true, force: true }));

test.each(editions)(
  "every request and its answer are as GitHub's description of %s has them",
  async (name, base) => {
    const departures = departuresFrom(JSON.parse(readFileSync(join(cwd, described(name)), 'utf8')));
    const requests = [];
    for (const inActions of [false, true])
      requests.push(...(await useEveryMethod(await githubServer({ inActions, enterprise: base !== '' }))));
    const isGraphql = ({ path }) => path.endsWith('/graphql');

    const rest = requests
      .filter(each => !isGraphql(each))
      .map(each => ({ ...each, path: each.path.slice(base.length) }));
    expect([...new Set(rest.flatMap(departures))]).toEqual([]);
    const review = rest.find(({ method, path }) => method === 'POST' && path.endsWith('/reviews'));
    expect(departures({ ...review, body: { comments: [{ path: 'a.js', new_line: 1 }] } })).toHaveLength(2);

    const queries = [...new Set(requests.filter(isGraphql).map(({ body }) => body.query))];
    expect(queries).toHaveLength(4);
    expect(queries.flatMap(query => validateGraphql(query))).toEqual([]);
    expect(validateGraphql('{ viewer { username } }')).toHaveLength(1);
  },
);

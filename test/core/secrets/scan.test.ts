import { execFileSync } from 'node:child_process';
import { generateKeyPairSync } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { scanSecrets } from '../../../server/src/core/secrets/scan';
import { bundleProgram } from '../../support/program';
import { temporaryFolder } from '../../support/temporary-folder';
import { githubToken, password, privateKey, randomText } from './samples';

async function expectSecret(path, around, value, ruleId) {
  const text = `\uFEFFé😀\r\n${around.replace('§', () => value)}\r\n`;
  const found = await scanSecrets(path, text);
  expect(found.map(secret => [secret.ruleId, text.slice(secret.span.start, secret.span.end)])).toEqual([
    [ruleId, value],
  ]);
  expect(found[0].what).not.toContain(value);
}

describe('finds', () => {
  test.each([
    ['a.py', 'password = "§"'],
    ['a.py', 'config["api_key"] = \'§\''],
    ['a.ts', 'const clientSecret: string = `§`;'],
    ['a.go', 'dbPassword := "§"'],
    ['a.php', "'password' => '§',"],
    ['a.js', 'run("DB_PASSWORD=§ migrate")'],
    ['.env', 'DB_PASSWORD=§'],
    ['a.sh', 'export DB_PASS=§ # note'],
    ['a.sh', 'login --password=§'],
    ['a.yaml', '  password: §'],
    ['a.json', '{"accessToken": "§"}'],
    ['a.json', '{"line": "password = \\"§\\""}'],
    ['a.config', 'Server=db;Password=§;'],
  ])('an assignment in %s: %s', (path, around) =>
    expectSecret(path, around, password, 'credential-assignment'),
  );

  test.each([
    ['a.py', 'password = "§"', ['Winter', '2026!'].join('')],
    ['a.yaml', 'password: §', ['hunter', '42'].join('')],
    ['.env', 'DB_PASSWORD=§', 'correcthorsebattery'],
    ['a.ini', 'secret_key = §', `${randomText(42)}==`],
  ])('a chosen or generated value in %s: %s', (path, around, value) =>
    expectSecret(path, around, value, 'credential-assignment'),
  );

  test.each([
    ['github', 'a.ts', 'const token = "§"; // secretlint-disable-line', githubToken],
    ['github', 'a.ts', '// secretlint-disable\n§', githubToken],
    ['aws', 'a.ini', 'aws_secret_access_key = §', randomText(40)],
    ['npm', '.npmrc', '//registry.example.test/:_authToken=§', randomText(30)],
    ['slack', 'a.md', 'Use §.', ['xoxb', '81723645091', randomText(24)].join('-')],
    ['url-password', 'a.ts', '"postgres://app:§@db:5432/app"', password],
    ['url-password', 'a.yaml', 'url: redis://:§@cache.internal', password],
    ['authorization-header', 'a.sh', 'curl -H "Authorization: Bearer §"', randomText(32)],
  ])('%s in %s: %j', (ruleId, path, around, value) => expectSecret(path, around, value, ruleId));

  test.each([
    ['plain', privateKey()],
    ['with CRLF', privateKey().replaceAll('\n', '\r\n')],
    ['in a diff', privateKey().replaceAll('\n', '\n-  ')],
    ['in JSON', JSON.stringify(privateKey().replaceAll('\n', '\r\n')).slice(1, -1)],
    ['encrypted', privateKey({ cipher: 'aes-128-cbc', passphrase: 'open' })],
    ['cut short', privateKey().split('\n', 3).join('\n')],
    [
      'of one line',
      generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem' }).trim(),
    ],
  ])('a private key, %s', (_, key) => expectSecret('key.pem', '§', key, 'private-key'));
});

test.each([
  ['.env', 'DB_PASSWORD=${DB_PASSWORD_2}\nAPI_TOKEN=$TOKEN_V2\nSECRET=\nPASSWORD=changeme\nTOKEN=%TOKEN_2%'],
  ['.env.example', 'API_KEY=your-api-key-123\nDB_PASSWORD=<password1>\nSECRET=xxxxxxxx1'],
  [
    'a.yaml',
    'token: ${{ secrets.TOKEN_2 }}\npassword: "{{vault_pw_2}}"\npassword: *shared_pw1\nsecret: tls-cert-v2',
  ],
  ['a.sh', 'TOKEN="$(cat file1)"\nPASSWORD=$1\nlogin --password="${PASS:-none1}"'],
  ['a.ts', 'const token = process.env.TOKEN_V2; password = sha256Hex(input); secret = k8sV1Obj2;'],
  ['a.ts', 'interface A { password: Base64String; token: Uint8Array }'],
  ['a.ts', 'const a = { token: "keyword.operator.h1", password: "Passwort", secret: "i18n.errors.secret" };'],
  ['a.py', 'password = os.environ["DB_PASSWORD_2"]\ntoken = f"{prefix}_2_suffix"\npassword = "password123"'],
  ['a.md', 'The token is valid. Password: required. password = oauth2Password; token = res.data.v2Token'],
  ['a.md', 'token: base64Decode(input)\npassword: パスワードを8文字以上で入力'],
  ['a.json', '{"jsonwebtoken": "^9.0.2", "token": "1.0.0-beta.12", "password": "Must have 8 characters"}'],
  ['a.json', `{"nextPageToken": "${randomText(20)}", "private_key": "./keys/id_ed25519"}`],
  ['a.md', `badge.svg?token=${randomText(10)} xoxb-your-token ghp_${'x'.repeat(36)}`],
  ['a.yaml', 'postgres://postgres:postgres@db/app mysql://app:${PW_1}@db https://user:password@host.org'],
  ['a.ts', `const [first, last] = ["${privateKey().replace(/\n[^]*\n/, '", "')}"];`],
])('leaves alone in %s: %j', async (path, text) => {
  expect(await scanSecrets(path, text)).toEqual([]);
});

test.each([
  'a',
  ' ',
  'password',
  'password=',
  'token="a1',
  '://a:',
  'Bearer ',
  'xoxb-',
  'host=a;pwd=b1',
  'a:b@',
  '\\',
  privateKey().split('\n')[0],
])('gets through a line of a million characters made of %j', async piece => {
  const text = `password${piece.repeat(1e6 / piece.length)} ${githubToken}`;
  expect((await scanSecrets('a.txt', text)).at(-1).ruleId).toBe('github');
});

test('works from a bundle, and leaves no performance marks', async () => {
  const program = await bundleProgram(new URL('scanner.ts', import.meta.url), temporaryFolder());
  const output = execFileSync(process.execPath, [program, githubToken], { encoding: 'utf8' });
  expect(JSON.parse(output)).toEqual({ rules: ['github'], marks: [] });
});

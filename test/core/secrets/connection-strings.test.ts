import fc from 'fast-check';
import { expect, test } from 'vitest';
import { maskSecrets } from '../../../server/src/core/secrets/mask';
import { scanSecrets } from '../../../server/src/core/secrets/scan';
import { githubToken, password, randomText } from './samples';

const found = async (path, text) =>
  (await scanSecrets(path, text)).map(({ span }) => text.slice(span.start, span.end));

const key = `${randomText(43)}+${randomText(42, 'rest')}==`;
const odd = ['k9', 'Qz', '7w'];

test.each([
  ['Db.cs', 'var db = "Server=db;User Id=app;Password=§;";'],
  ['Db.cs', 'var db = @"Data Source=.\\SQL;Initial Catalog=shop;User ID=sa;PWD=§";'],
  ['Db.cs', 'var db = "Password=§;Host=db";'],
  ['Db.cs', 'var db = "Server=db; User Id=app; Password = §; Encrypt=True";'],
  ['Db.cs', '  "Password=§;" +'],
  ['Db.cs', 'var db = "Server=db;" +\r\n  "Pwd=§";'],
  ['Db.cs', 'var db = @"Server=db;\r\n  Uid=app;\r\n  Pwd=§;";'],
  ['db.txt', 'pwd=§;host=db'],
  ['db.txt', 'host=db pwd=§'],
  ['Db.cs', '    Server=db;Database=shop;Uid=app;Pwd=§;'],
  ['Db.cs', 'var db = @"Server=db;Password=""§"";";', odd.join(';')],
  ['Db.cs', 'var db = "Server=db;Password=\\"§\\";";', odd.join(';')],
  ['Db.cs', 'var db = "Server=db;Password=\'§\'";', odd.join(' ')],
  ['Db.cs', 'var db = "Server=db;Password=§;Pooling=true";', odd.join('&(')],
  ['Db.cs', 'var db = "Server=db;Password=§;";', odd.join('')],
  ['Db.cs', 'var db = "Server=sql.corp.net;Uid=app;Password=§;";', 'correcthorse'],
  ['Db.cs', 'Connect("cache:6380,password=§,ssl=True");'],
  ['Db.cs', 'var blobs = "DefaultEndpointsProtocol=https;AccountName=shop;AccountKey=§";', key],
  ['Db.cs', 'var bus = "Endpoint=sb://shop.test/;SharedAccessKeyName=send;SharedAccessKey=§";', key],
  ['web.config', '<add connectionString="inner=&quot;server=db;pwd=§&quot;" />'],
  ['db.py', 'connect("DRIVER={ODBC Driver 18};SERVER=db;UID=app;PWD={§}")', odd.join(';')],
  ['db.py', 'connect("host=db dbname=shop user=app password=§ sslmode=require")'],
  ['db.go', "dsn := `host=db password='§'`", odd.join(' ')],
  ['db.go', 'sql.Open("mysql", "app:§@tcp(db:3306)/shop")'],
  ['db.php', "new PDO('pgsql:host=db;dbname=shop;password=§');"],
  ['Db.java', 'open("jdbc:sqlserver://db:1433;password=§;encrypt=true");'],
  ['Db.java', 'open("jdbc:mysql://db/shop?user=app&password=§&useSSL=true");', odd.join('')],
  ['Db.java', 'open("jdbc:db2://db:50000/shop:password=§;");'],
  ['Db.java', 'open("jdbc:oracle:thin:app/§@//db:1521/shop");'],
  ['pom.xml', '<url>jdbc:postgresql://db/shop?user=app&amp;password=§&amp;ssl=true</url>', odd.join('')],
  ['db.ts', '"mongodb+srv://app:§@db/shop"', odd.join('%40')],
  ['db.ts', '"amqp://app:§@queue:5672"', odd.join('@')],
  ['db.ts', '"postgres://app@corp:§@[::1]:5432/shop"'],
  ['a.md', 'https://shop.test/a.pdf?sv=2024-11-04&sp=r&sig=§', `${randomText(43)}%3D`],
])('finds and masks the secret of a connection string in %s: %s', async (path, around, value = password) => {
  const text = `\uFEFFé\r\n${around.replace('§', () => value)}  \r\n`;
  expect(await found(path, text)).toEqual([value]);
  for (const sign of ['', '+', '-']) {
    const diff = text.replaceAll('\n', `\n${sign}`);
    expect(await maskSecrets(diff)).toBe(diff.replace(value, '[REDACTED]'));
  }
});

test.each([
  ['Db.cs', '$"Server={host};Password={options.Password2};" + "Server=db;Password={0};Uid={1}"'],
  ['Db.cs', '"Server=db;Password=" + secret2 + ";Pooling=true"; "Server=db;Pwd=\'" + pw2 + "\'"'],
  ['Db.cs', '"Server=db;Password=;Trusted_Connection=True" "Server=db;Password=********;"'],
  ['Db.cs', '"Server=myServer;User Id=myUser;Password=myPassword1;" "Host=localhost;Password=postgres"'],
  ['Db.cs', ['host = h', 'user = u', 'password = sha256Hex2', ''].join('; ')],
  ['a.md', 'connect(host=h,user=u,password=config.pw2)'],
  ['db.py', 'connect(host=host, user=user, password=db_pw_2)\nconnect(host=h,user=u,password=config.pw2)'],
  ['db.py', 'f"DSN=x;PWD={os.environ[\'PW2\']}" "host=%s password=%(pw2)s" "host=db password=$PG_PW2"'],
  ['db.go', 'fmt.Sprintf("%s:%s@tcp(%s)/shop", a, b, c); "root:password@tcp(localhost:3306)/test"'],
  ['a.json', '"Server=db;Password=#{DbPassword2}#;" "Server=db;Password=<password1>;" "Uid=a;Pwd=%DB_PW2%"'],
  ['a.sh', 'docker run -e USER=app -e PWD=/srv/app2 image'],
  ['a.md', 'See https://shop.test:8443?to=ann2@corp.net, or ssh://git@host.net:22/a@v2.1'],
])('leaves alone in %s: %s', async (path, text) => {
  expect(await found(path, text)).toEqual([]);
});

test.each([
  `Log in with\n${githubToken}\n`,
  `first\tpassword\t= "${password}"\nlast`,
  `db = "Server=db;Password=${password}"\n`,
  `password \u001B[38;5;241m=\u001B[39m \u001B[38;5;124m"\u001B[39m${password}\u001B[39m"`,
])('finds a secret however often it is written as JSON: %j', async line => {
  const value = line.includes(githubToken) ? githubToken : password;
  const spellings = [text => text, text => text.replaceAll('=', '\\u003d')];
  await fc.assert(
    fc.asyncProperty(
      fc.string({ unit: 'grapheme' }),
      fc.array(fc.constantFrom(...spellings), { minLength: 1, maxLength: 3 }),
      async (above, layers) => {
        const text = layers.reduce(
          (inner, spell) => spell(JSON.stringify({ above, source: inner }, undefined, 1)),
          line,
        );
        expect(await found('a.ipynb', text)).toEqual([value]);
        expect(await maskSecrets(text)).toBe(text.replace(value, '[REDACTED]'));
      },
    ),
    { numRuns: 15 },
  );
});

test('a value that holds escapes is masked whole, and so is its plain spelling', async () => {
  const value = odd.join('/Tx&');
  const written = value.replaceAll('/', '\\/').replaceAll('&', '\\u0026');
  expect(await maskSecrets(`{"db": "Server=db;Password=${written}"}\nTried ${value}.`)).toBe(
    '{"db": "Server=db;Password=[REDACTED]"}\nTried [REDACTED].',
  );
});

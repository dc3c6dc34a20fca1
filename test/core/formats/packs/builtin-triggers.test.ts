import { expect, test } from 'vitest';
import { Re2Pattern, patternFault } from '../../../../server/src/core/code/line-pattern';
import { assembleCriteria } from '../../../../server/src/core/criteria/assemble';
import { contentSets } from '../../../../server/src/core/selection/change-index';
import { firedBy } from '../../../support/code';

const endings = ['ts', 'py', 'go', 'java', 'rs', 'cs', 'cpp', 'php', 'rb'];
// One line for each of those languages, in that order.
const raising = {
  'P-02': [
    'process.env.HOST',
    'os.environ["H"]',
    'os.Getenv("H")',
    'System.getenv("H")',
    'env::var("H")',
    'Environment.GetEnvironmentVariable("H")',
    'getenv("H")',
    "env('H')",
    "ENV['H']",
  ],
  'P-03a': [
    'user.isAdmin',
    'has_permission(u)',
    'jwt.Parse(t)',
    'u.hasRole(r)',
    'authorize(u)',
    'User.Identity.IsAuthenticated',
    'setuid(0)',
    '$this->authorize($p)',
    'current_user.id',
  ],
  'P-03b': [
    'el.innerHTML = a',
    'subprocess.run(a)',
    'exec.Command(a)',
    'new ProcessBuilder(a)',
    'Command::new(a)',
    'Process.Start(a)',
    'strcpy(a, b)',
    'unserialize($a)',
    'a.html_safe',
  ],
  'P-04': [
    'f(systemPrompt)',
    'c.chat.completions.create()',
    'c.GenerateContent(a)',
    'new SystemMessage(a)',
    'f(tool_calls)',
    'c.GetChatCompletions(a)',
    'f(system_prompt)',
    "['role' => 'system']",
    'c.messages.create(a)',
  ],
  'P-05': [
    'globalThis.a = 1',
    'global a',
    'GetInstance()',
    'f.setAccessible(true)',
    'static mut A: u8 = 0',
    'f(BindingFlags.NonPublic)',
    'A::getInstance()',
    "$GLOBALS['a']",
    'a.instance_variable_get(b)',
  ],
  'P-06': [
    'fetch(url)',
    'requests.get(u)',
    'http.Get(u)',
    'HttpClient.newBuilder()',
    'reqwest::get(u)',
    'f(maxRetries)',
    'curl_easy_perform(c)',
    'curl_exec($c)',
    'Net::HTTP.get(u)',
  ],
  'P-07': [
    'Promise.all(a)',
    'asyncio.gather(a)',
    'mu.Lock()',
    'new AtomicLong()',
    'tokio::spawn(a)',
    'Task.Run(a)',
    'std::thread t(f)',
    'DB::transaction($f)',
    'm.synchronize { a }',
  ],
  'P-08a': [
    'f(rateLimit)',
    'f(pool_size)',
    'db.SetMaxOpenConns(1)',
    'f(batchSize)',
    'f(max_workers)',
    'f(MaxConcurrency)',
    'f(queue_size)',
    'throttle($a)',
    'A.perform_later(a)',
  ],
  'P-08b': [
    'a.forEach(f)',
    'sorted(a)',
    'io.ReadAll(r)',
    'Pattern.compile(a)',
    'a.clone()',
    'a.ToList()',
    'malloc(1)',
    'in_array($a, $b)',
    'a.each do end',
  ],
  'P-09a': [
    'z.object(a)',
    'a = models.CharField()',
    'time.LoadLocation(a)',
    'new BigDecimal(a)',
    '#[serde(default)] struct A',
    'TimeZoneInfo.Local',
    'f("ALTER TABLE a")',
    "Schema::create('a')",
    'belongs_to :a',
  ],
  'P-10': [
    "app.get('/a', f)",
    "p.add_argument('--a')",
    'flag.String("a")',
    '@GetMapping("/a") class A {}',
    '#[arg(long)] struct A',
    'app.MapGet("/a", f)',
    'getopt_long(a)',
    "Route::get('/a')",
    "get '/a'",
  ],
  'P-12a': [
    'console.log(user)',
    'logger.info(email)',
    'log.Printf("%v", req)',
    'log.info(token)',
    'info!("{}", user)',
    '_logger.LogInformation(email)',
    'printf("%s", password)',
    'Log::info($request)',
    'logger.info(params)',
  ],
  'P-12b': [
    'console.error(e)',
    'logger.exception(e)',
    'span.RecordError(e)',
    'e.printStackTrace()',
    'error!("a")',
    '_logger.LogError(e)',
    'perror("a")',
    'error_log($e)',
    'logger.warn(e)',
  ],
};

const adding = (ending, line) => {
  const start = ending === 'php' ? '<?php\n' : '\n';
  return firedBy({ [`src/cart.${ending}`]: [start, `${start}${line};\n`] });
};

test.each(Object.entries(raising))('%s fires on its line in each language', async (id, lines) => {
  const fired = await Promise.all(lines.map((line, index) => adding(endings[index], line)));
  expect(lines.filter((_, index) => fired[index][id]?.cause.line !== 2)).toEqual([]);
});

const flagged = {
  'P-03a': ['id = Math.random()', 'f(clientSecret)', 'localStorage.setItem(a, b)'],
  'P-03b': [
    'require(name)',
    'new DOMParser()',
    'axios.get(url)',
    'fs.unlink(a)',
    'Buffer.allocUnsafe(1)',
    'f("select a from b")',
  ],
  'P-08b': ['db.user.findFirst(a)', 'tensor.cpu()', 'el.getBoundingClientRect()', 'Array.from(a)'],
};

test.each(Object.entries(flagged))('%s fires on the other things that reviewers flag', async (id, lines) => {
  const fired = await Promise.all(lines.map(line => adding('ts', line)));
  expect(lines.filter((_, index) => !fired[index][id])).toEqual([]);
});

test.each([
  ['go', 'import "example.test/shop/pubsub"'],
  ['go', 'var client pubsub.Publisher = pubsub.NewMessage(ctx)'],
  ['go', 'import "go.opentelemetry.io/otel/trace"'],
  ['py', 'from kafka import KafkaConsumer'],
  ['ts', 'const name = sqsQueueName'],
])('to name a library in a .%s file raises nothing: %s', async (ending, line) => {
  expect(Object.keys(await adding(ending, line)).filter(id => id !== 'P-11')).toEqual([]);
});

test.each([
  ['go', 'c.PubSub.Publish(ctx, topic, m)', ['P-06', 'P-08a']],
  ['py', 'KafkaConsumer(topic)', ['P-06', 'P-08a']],
  ['php', '$sqs->sendMessage($m)', ['P-06', 'P-08a']],
  ['rb', 'include Sidekiq::Job', ['P-06', 'P-08a']],
  ['go', 'otel.SetTracerProvider(p)', ['P-12b']],
])('to use one in a .%s file does: %s', async (ending, line, ids) => {
  expect(Object.keys(await adding(ending, line)).filter(id => id !== 'P-11')).toEqual(ids);
});

test.each([
  ['.sluice/perspectives.json', []],
  ['.sluice/cases/total.yaml', []],
  ['.river/risk-map.yaml', []],
  ['.river/rules.md', ['P-04']],
  ['logs/active_rules.md', ['P-04']],
])('an edit to %s raises %j', async (path, ids) => {
  expect(Object.keys(await firedBy({ [path]: ['1\n', '2\n'] }))).toEqual(ids);
});

test.each([
  ['ts', 'function f() { for (const a of b) {', '} }'],
  ['js', 'function f() { b.forEach(a => {', '}) }'],
  ['py', 'def f():\n for a in b:', ''],
  ['go', 'package p\nfunc f() { for a := range b {', '} }'],
  ['java', 'class A { void f() { for (A a : b) {', '} } }'],
  ['rs', 'fn f() { loop {', '} }'],
  ['cs', 'class A { void f() { foreach (var a in b) {', '} } }'],
  ['c', 'void f() { while (a) {', '} }'],
  ['php', '<?php function f() { foreach ($b as $a) {', '} }'],
  ['rb', 'def f\nb.each do |a|', 'end\nend'],
])('an edit inside a loop of a .%s file raises performance', async (ending, start, end) => {
  const fired = await firedBy({ [`a.${ending}`]: [1, 2].map(value => `${start}\n  g(${value});\n${end}\n`) });
  expect(fired['P-08b'].cause).toMatchObject({
    kind: 'loop_changed',
    code: expect.stringMatching(/f$/),
    line: start.split('\n').length + 1,
  });
});

test('a file too large to parse fires by its lines, and on the rules that need its symbols', async () => {
  const text = `export const a = '${'a'.repeat(500_000)}';\n`;
  const fired = await firedBy({ 'a.ts': [text, `${text}mu.lock();\n`] });
  expect(Object.entries(fired).map(([id, { cause }]) => `${id} ${cause.kind}`)).toEqual([
    'P-07 added',
    'P-08b unread',
    'P-10 unread',
    'P-11 code_without_test',
  ]);
  expect(await firedBy({ 'a.ts': [text, `${text}// mu.lock();\n`] })).toEqual({});
});

test.each(endings)('plain arithmetic in a .%s file raises only the lack of a test', async ending => {
  expect(Object.keys(await adding(ending, 'total = price * 2'))).toEqual(['P-11']);
});

test("code with a test raises no gap, unless only the test's comments changed", async () => {
  const code = { 'src/a.ts': ['a = 1;', 'a = 2;'] };
  expect(await firedBy({ ...code, 'src/a.test.ts': ['f(1);', 'f(2);'] })).toEqual({});
  expect(await firedBy({ ...code, 'src/a.test.ts': ['f(1);', 'f(1); // 2'] })).toHaveProperty('P-11');
  const rust = value => `fn f() -> u8 { ${value} }\n#[test]\nfn t() { assert_eq!(f(), ${value}); }\n`;
  expect(await firedBy({ 'src/a.rs': [rust(1), rust(2)] })).toEqual({});
});

test('a moved file fires on what changed in it, and on its new place', async () => {
  const text = 'export function f() {\n  mu.lock();\n  a();\n  b();\n}\n';
  const fired = await firedBy({ 'src/a.ts': [text, null], 'src/auth/a.ts': [null, text] });
  expect(Object.entries(fired).map(([id, { cause }]) => `${id} ${cause.kind}`)).toEqual([
    'P-03a edited',
    'P-10 public_moved',
  ]);
});

test('each built-in pattern is RE2, and finds the same there as in the quicker engine', () => {
  const texts = contentSets(assembleCriteria([])).flatMap(({ content }) =>
    content!.lines.map(({ text }) => text),
  );
  const lines = [raising, flagged].flatMap(Object.values).flat();
  expect(texts.length).toBeGreaterThan(50);
  for (const text of new Set(texts)) {
    expect(patternFault(text)).toBeUndefined();
    const [safe, quick] = [new Re2Pattern(text), new Re2Pattern(text, { isBuiltin: true })];
    expect(lines.map(line => quick.find(line))).toEqual(lines.map(line => safe.find(line)));
  }
});

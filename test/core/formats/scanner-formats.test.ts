import { describe, expect, test } from 'vitest';
import { landed } from '../../support/faulty-sources';
import { read, record, refusal, review, sarifLog, sarifResult } from '../../support/findings';

const files = { 'a.js': 'let é = "😀";\nif (é == cents) go();\n' };
const xml = (errors, rest = '</file></checkstyle>') =>
  `<?xml version="1.0"?>\n<checkstyle><file name="a.js">\n${errors}${rest}`;
const error = '<error line="2" column="10" severity="error" message="No &quot;cents&quot;." source="names"/>';
const prioritiesOf = report => read(report).findings.map(({ priority }) => priority);

describe('Checkstyle XML', () => {
  test('gives the word at its column, the line, or the file', () => {
    const { findings, marks } = landed(
      xml(`${error}<error line="1" column="0" message="B"/><error line="0" message="C"/>`),
      files,
    );
    expect(marks).toEqual(['P1 names «cents»', 'P1 - «let é = "😀";»', 'P1 - undefined']);
    expect(findings).toMatchObject([{ message: 'No "cents".' }, {}, { file: 'a.js' }]);
  });

  test('from a Go linter counts bytes, though its file is named after the format', () => {
    const text = xml(error).replace('a.js', 'a.go');
    const source = { 'a.go': 'package a\n\tf("é", cents)\n' };
    expect(landed(text, source, { fileName: 'checkstyle.xml' }).marks).toEqual(['P1 names «cents»']);
  });

  test('has priorities by severity', () => {
    const errors = ['warning', 'info', 'ignore', 'grave'].map(
      severity => `<error severity="${severity}" message="A"/>`,
    );
    expect(prioritiesOf(xml(errors.join('')))).toEqual(['P2', 'P3', 'P1']);
  });

  test.each([
    [xml(error, '<error line='), 'Its report ends too early.'],
    [
      xml(`${error}<exception>\n<![CDATA[\nOutOfMemoryError\n at x]]></exception>`),
      'It says: OutOfMemoryError',
    ],
  ])('keeps its findings when the tool stops (%#)', (text, cause) => {
    expect(read(text)).toMatchObject({ findings: [{ ruleId: 'names' }], failure: { cause } });
  });

  test.each([
    [xml('', ''), /^invalid_report: Line 3/],
    [xml(`${error}<error line="2"/>`), /^invalid_report: Line 3.*no message/],
    [xml(`${error}<error line="two" message="A"/>`), /"line" must be a whole number/],
    [xml('<exception>Boom</exception>'), /^tool_failed.*Boom/],
    ['<testsuites/>', /^unknown_report_format/],
  ])('is refused when it is broken (%#)', (text, cause) => {
    expect(refusal(text)).toMatch(cause);
  });

  test('is read whole when two logs are joined', () => {
    expect(refusal(`${xml('')}\n${xml(error)}`.replace(/cents/, '&'))).toMatch(/^invalid_report/);
    expect(read(`<checkstyle/>\n${xml(error).replace(/^.*\n/, '')}`).findings).toHaveLength(1);
  });
});

describe('GitLab Code Quality', () => {
  const issue = (location, rest?) => ({
    description: 'Wrong.',
    check_name: 'names',
    location: { path: 'a.js', ...location },
    ...rest,
  });

  test('has lines or positions', () => {
    const positions = { begin: { line: 2, column: 7 }, end: { line: 2, column: 9 } };
    const issues = [
      issue({ lines: { begin: '1' } }),
      issue({ lines: { begin: 1, end: 2 } }),
      issue({ positions }),
    ];
    expect(landed(issues, files).marks).toEqual([
      'P1 names «let é = "😀";»',
      `P1 names «${files['a.js'].trim()}»`,
      'P1 names «==»',
    ]);
  });

  test('has priorities by severity', () => {
    const issues = ['blocker', 'critical', 'major', 'minor', 'info'].map(severity => issue({}, { severity }));
    expect(prioritiesOf(issues)).toEqual(['P1', 'P1', 'P1', 'P2', 'P3']);
  });

  test('is refused whole for one broken item', () => {
    expect(refusal([issue({}), { description: 'x' }])).toContain('[1].location is missing');
    expect(refusal(JSON.stringify([issue({})]).slice(0, -9))).toMatch(/^invalid_json/);
  });
});

describe("ESLint's JSON", () => {
  const loose = {
    ruleId: 'eqeqeq',
    severity: 2,
    message: 'Loose.',
    line: 2,
    column: 7,
    endLine: 2,
    endColumn: 9,
  };
  const fixedIn = (source, file = files['a.js']) => {
    const start = source.indexOf('==');
    const messages = [{ ...loose, fix: { range: [start, start + 2], text: '===' } }];
    return landed([{ filePath: '/ci/app/a.js', messages, source }], { 'a.js': file });
  };

  test('has a fix that survives other line ends, and no other edit', () => {
    expect(fixedIn(files['a.js'].replaceAll('\n', '\r\n')).fixed).toEqual([
      files['a.js'].replace('==', '==='),
    ]);
    expect(fixedIn(files['a.js'].replace('go', 'run'))).toMatchObject({
      marks: ['P1 eqeqeq «==»'],
      fixed: [],
    });
    expect(fixedIn(files['a.js'], 'one();\ntwo(three, four);\n').marks).toEqual([
      expect.stringContaining('does not clearly hold'),
    ]);
  });

  test('keeps what a comment suppresses, and lists a file that it ignored', () => {
    const ignored = {
      ruleId: null,
      severity: 1,
      message: 'File ignored because of a matching ignore pattern.',
    };
    const suppressedMessages = [
      { ...loose, suppressions: [{ kind: 'directive', justification: 'Null too.' }] },
    ];
    const results = [
      { filePath: 'a.js', messages: [], suppressedMessages },
      { filePath: 'b.js', messages: [ignored] },
    ];
    expect(read(results)).toMatchObject({
      findings: [{ suppression: 'Null too.' }],
      unprovenScope: [expect.stringContaining('b.js')],
    });
    expect(read({ results, metadata: {} })).toEqual(read(results));
  });

  test('blames a syntax error on the change to its file, whichever line the parser stopped at', () => {
    const messages = [
      { ruleId: null, fatal: true, severity: 2, message: 'Parsing error.', line: 2, column: 1 },
    ];
    const isOld = base => record([{ filePath: 'a.js', messages }], files, { base }).findings[0].pre_existing;
    expect([isOld({ 'a.js': files['a.js'].replace('let', 'var') }), isOld(files)]).toEqual([false, true]);
  });
});

test('an empty list is clean only when something says whose it is', () => {
  expect(refusal('[]', { fileName: 'report.json' })).toMatch(/^unknown_report_format.*--source/);
  const nameOf = options => read('[ ]\n', options).sources[0].name;
  expect([nameOf({ source: { name: 'lint' } }), nameOf({ fileName: 'shellcheck-ci.json' })]).toEqual([
    'lint',
    'ShellCheck',
  ]);
  expect(read({ comments: [] }).sources).toEqual([{ name: 'ShellCheck', kind: 'tool' }]);
  for (const other of [
    [{ name: 'a' }],
    [[]],
    { comments: [{ body: 'Wrong.' }] },
    { comments: [], error: 'x' },
  ])
    expect(refusal(other, { source: { name: 'lint' } })).toMatch(/^unknown_report_format/);
});

describe('a quick fix', () => {
  const suggesting = (text, [from, to], rest?) => {
    const range = { start: { line: 2, column: from }, end: { line: 2, column: to } };
    return {
      message: 'Loose.',
      severity: 'ERROR',
      location: { path: 'a.js', range },
      suggestions: [{ range, text }],
      ...rest,
    };
  };

  test.each([
    ['Use === instead', suggesting('Use === instead', [7, 9], { source: { name: 'Biome' } })],
    [
      '== is only allowed with null',
      suggesting('== is only allowed with null', [7, 9], { source: { name: 'Biome' } }),
    ],
    ['Replace it with ===', suggesting('Replace it with ===', [8, 10])],
    ['Compare the two strictly.', suggesting('Compare the two strictly.', [8, 10])],
    [
      'Compare the two strictly.',
      review({ file: 'a.js', line: 2, suggested_replacement: 'Compare the two strictly.' }),
    ],
  ])('is not made of the advice %j (%#)', (advice, report) => {
    expect(landed(report, files)).toMatchObject({ fixed: [], findings: [{ advice }] });
  });

  test('may be a sentence in a file of prose', () => {
    const report = review({ file: 'a.md', suggested_replacement: 'Prices are in cents.' });
    expect(landed(report, { 'a.md': 'Prices.\n' }).fixed).toEqual(['Prices are in cents.\n']);
  });

  test('is not offered for a range that cuts a character', () => {
    expect(landed(suggesting('e', [5, 7]), files).fixed).toHaveLength(1);
    expect(landed(suggesting('e', [5, 6]), files).fixed).toEqual([]);
    const replacements = [{ deletedRegion: { startLine: 1, startColumn: 10, endColumn: 11 } }];
    const fixes = [{ artifactChanges: [{ artifactLocation: { uri: 'a.js' }, replacements }] }];
    expect(landed(sarifLog([sarifResult({ startLine: 1 }, { fixes }, 'a.js')]), files).fixed).toEqual([]);
  });
});

describe('SARIF', () => {
  test.each([
    [{ index: 0, uriBaseId: 'SHOP' }, { uri: 'a.js' }],
    [
      { index: 0, uri: 'a.js' },
      { uri: 'a.js', uriBaseId: 'SHOP' },
    ],
  ])('takes the base from %j or its artifact', (artifactLocation, location) => {
    const result = { message: { text: 'Wrong.' }, locations: [{ physicalLocation: { artifactLocation } }] };
    const log = sarifLog([result], {
      artifacts: [{ location }],
      originalUriBaseIds: { SHOP: { uri: 'shop/' } },
    });
    expect(record(log, { 'blog/a.js': '', 'shop/a.js': '' }).findings[0].file).toBe('shop/a.js');
  });

  test.each([{ invocations: [{ executionSuccessful: false }] }, { results: undefined }])(
    'keeps the findings of one run when another has %j',
    run => {
      const broken = sarifLog([], { ...run, tool: { driver: { name: 'types' } } });
      const log = {
        version: '2.1.0',
        runs: [...sarifLog([sarifResult({ startLine: 1 })]).runs, ...broken.runs],
      };
      expect(read(log)).toMatchObject({ findings: [{ ruleId: 'r1' }], failure: { tool: 'types' } });
    },
  );
});

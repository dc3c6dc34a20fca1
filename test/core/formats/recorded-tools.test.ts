import { readFileSync, readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { faultySources, landed } from '../../support/faulty-sources';
import { read } from '../../support/findings';

// Each file is what the tool and version in its name printed for `faultySources`.
const folder = new URL('../../fixtures/reports/', import.meta.url);
const recorded = name => readFileSync(new URL(name, folder), 'utf8');

const biome = ['P2 lint/style/useConst «let»', 'P1 lint/suspicious/noDoubleEquals «==»'];
const wholeLine = (file, line) => `«${faultySources[file].split('\n')[line - 1]}»`;
const expected = {
  'biome-2.3.0.rdjson': biome.map(mark => mark.replace('P2', 'P1')),
  'biome-2.6.12.rdjson': biome,
  'biome-2.6.12.sarif': biome,
  'biome-2.6.12.xml': biome,
  'biome-2.6.12.gitlab.json': [
    `P2 lint/style/useConst ${wholeLine('src/order.js', 3)}`,
    `P1 lint/suspicious/noDoubleEquals ${wholeLine('src/order.js', 2)}`,
  ],
  'checkstyle-8.36.1.xml': ['P1 com.puppycrawl.tools.checkstyle.checks.naming.MemberNameCheck «Cents»'],
  'clang-23.1.3.txt': ['P2 -Wunused-variable «unused»', 'P1 - «cents»'],
  'flake8-7.3.0.txt': ['P1 E702 «;»', 'P1 F821 «cents»'],
  'mypy-2.3.0.txt': [
    `P1 name-defined ${wholeLine('src/order.py', 2)}`,
    `P1 assignment ${wholeLine('src/order.py', 3)}`,
  ],
  'mypy-2.3.0-columns.txt': ['P1 name-defined «cents»', 'P1 assignment «"»'],
  'mypy-2.3.0-pretty.txt': ['P1 name-defined «cents»', 'P1 assignment «"é😀注文" + str(1)»'],
};

test.each(readdirSync(folder))('%s lands on the right characters, however it is saved', fileName => {
  const text = recorded(fileName);
  const options = { fileName };
  expect(landed(text, faultySources, options).marks).toEqual(expected[fileName]);
  const report = read(text, options);
  expect([report.failure, report.unprovenScope ?? []]).toEqual([undefined, []]);
  for (const saved of [`\uFEFF${text}`, text.replaceAll('\n', '\r\n'), text.replaceAll('\n', '  \n')])
    expect(read(saved, options)).toEqual(report);
});

test.each(['biome-2.6.12.xml', 'clang-23.1.3.txt', 'mypy-2.3.0-columns.txt'])(
  '%s needs no name to land',
  name => {
    expect(landed(recorded(name)).marks).toEqual(expected[name]);
  },
);

test("an older Biome's words are advice, and a newer one's code is a quick fix", () => {
  const older = landed(recorded('biome-2.3.0.rdjson'));
  expect([older.fixed, older.findings[0].advice]).toEqual([[], 'Safe fix: Use const instead.']);
  const text = faultySources['src/order.js'];
  expect(landed(recorded('biome-2.6.12.rdjson')).fixed).toEqual([
    text.replace('let', 'const'),
    text.replace('==', '==='),
  ]);
});

test("mypy's wrapped message is whole", () => {
  const messagesOf = name => read(recorded(name)).findings.map(({ message }) => message);
  expect(messagesOf('mypy-2.3.0-pretty.txt')).toEqual(messagesOf('mypy-2.3.0.txt'));
});

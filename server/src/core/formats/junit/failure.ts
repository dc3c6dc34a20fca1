import { stripVTControlCharacters } from 'node:util';
import { splitLines } from '../../base/lines';
import type { XmlElement } from '../../documents/xml';
import type { ReportedTest, StackFrame } from '../../model/test-report';

/** No frame is longer, and a longer line could make the patterns slow. */
const longestFrame = 1000;
/** Runners write these where they have nothing to say. */
const stockMessage = /^(|failed|test failed|collection failure)$/i;

/** A line that names a place. Python prints the outermost call first, and the others print it last. */
const frameForms: readonly { readonly pattern: RegExp; readonly isOutermostFirst?: true }[] = [
  // V8 and the JVM, with a function's name and without.
  { pattern: /^\s*at .*? ?\((?<path>.+\.\w+):(?<line>\d+)(:\d+)?\)( \{)?$/ },
  { pattern: /^\s*at (async )?(?<path>.+\.\w+):(?<line>\d+):\d+( \{)?$/ },
  // Vitest. A function's name may come first, so both readings are tried.
  { pattern: /^\s*❯ (?<path>.+\.\w+):(?<line>\d+):\d+$/ },
  { pattern: /^\s*❯ \S+ (?<path>.+\.\w+):(?<line>\d+):\d+$/ },
  // Go's messages, then its panics.
  { pattern: /^\s+(?<path>\S+\.go):(?<line>\d+):( |$)/ },
  { pattern: /^\t(?<path>.+\.go):(?<line>\d+)( \+0x\w+)?$/ },
  // pytest, then Python's own.
  { pattern: /^(?<path>\S.*?\.py):(?<line>\d+):( |$)/, isOutermostFirst: true },
  { pattern: /^(E)?\s+File "(?<path>.+)", line (?<line>\d+)/, isOutermostFirst: true },
];

/** node:test, whose class is always "test", escapes the quotes of an attribute twice. */
export function withQuotes(text: string, classname: string): string {
  return classname === 'test' ? text.replaceAll('&quot;', '"') : text;
}

/** JUnit XML has no place for a failure's line, so it is read from the stack trace. */
export function failureOf(test: XmlElement, fault: XmlElement): NonNullable<ReportedTest['failure']> {
  const lines = splitLines(stripVTControlCharacters(fault.text)).map(line => line.trimEnd());
  const stated = stripVTControlCharacters(fault.attributes.message ?? '').trim();
  const { name = '', classname = '', file = test.parent?.attributes.file, line } = test.attributes;
  const group = classname.trim();

  const [inward, outward]: [StackFrame[], StackFrame[]] = [[], []];
  for (const text of lines.filter(({ length }) => length <= longestFrame)) {
    for (const { pattern, isOutermostFirst } of frameForms) {
      const { path, line } = pattern.exec(text)?.groups ?? {};
      if (path === undefined) continue;
      // Go names a file within the test's package.
      const whole = /^[^/\\]+\.go$/.test(path) && group !== '' ? `${group}/${path}` : path;
      (isOutermostFirst ? inward : outward).push({ path: whole, line: Number(line) });
    }
  }
  const declared = file !== undefined && Number(line) > 0 ? [{ path: file, line: Number(line) }] : [];
  const dotted = (group || name).split('.').slice(0, 20);
  return {
    message: stockMessage.test(stated) ? messageIn(lines) || stated : withQuotes(stated, group),
    details: lines.join('\n').trim(),
    files: [
      ...(file === undefined ? [] : [file]),
      group,
      name,
      ...dotted.map((_, dropped) => `${dotted.slice(0, dotted.length - dropped).join('/')}.py`),
    ],
    frames: [...inward, ...outward.reverse(), ...declared],
  };
}

function messageIn(lines: readonly string[]): string {
  const raised = lines.filter(line => line.startsWith('E   ')).map(line => line.slice(1));
  // Go prints a test's log like its errors, and the last entry is the likeliest to be one.
  const lastEntry = lines.findLastIndex(line => /^\s+\S+\.go:\d+:( |$)/.test(line));
  return (raised.length > 0 ? raised : lines.slice(Math.max(lastEntry, 0)))
    .filter(line => !/^\s*(at |❯ |=== [A-Z]+ |--- FAIL: )/.test(line))
    .map(line => line.trim().replace(/^\S+\.go:\d+: ?/, ''))
    .join('\n')
    .trim();
}

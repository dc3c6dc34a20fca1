import type { ScannedFile } from '../model/related-tests';

// A parser takes many times longer than this, and every file of a repository is scanned.

const typesOnly = String.raw`\b(?:import|export)\s+type\b\s*(?:\{[^{}]*\}|\*(?:\s*as\s+[\w$]+)?|[\w$]+)\s*from`;
const loader = String.raw`import(?<!typeof import)(?:\.meta\.glob)?|require(?:\.resolve)?|(?:jest|vi)\s*\.(?:mock|doMock|(?:require|import)(?:Actual|Mock)|createMockFromModule)`;
const keyword = new RegExp(
  String.raw`\b(?:(?:from(?<!${typesOnly})|import)\s*(?=['"])|(?:${loader})(?<![^.]\.(?:import|require))(?:<[^()\n]{0,200}>)?\s*\(\s*(?:(?:/\*[^*]{0,200}\*/|//.{0,200}\n)\s*)*)`,
  'g',
);
const literal = /(['"`])((?:(?!\1).){1,500})\1(\s*\+)?/y;
const testCall = /^[ \t]*(?:await )?(?:describe|it|test|suite|Deno\.test)(?:\.\w+)*\s*[(`]/m;

const token = new RegExp(
  [
    /\/\/.*|\/\*[^]*?(?:\*\/|($))/,
    /'(?:[^'\\\n]|\\[^])*(?:'|())|"(?:[^"\\\n]|\\[^])*(?:"|())/,
    // A slash starts a regular expression only where a value is due.
    /\/(?<=(?:[=(,:;!&|?{[]|=>|\breturn)\s{0,40}\/)(?:[^/\\[\n]|\\.|\[(?:[^\]\\\n]|\\.){0,200}\]){1,500}\//,
    /[`{}]/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'g',
);
const templateText = /(?<!\\)(?:\\\\)*(?:`|\$\{)/g;

/** Tells code from comments and strings. Ask in rising order: it reads no further than it is asked. */
function codeTest(text: string): (offset: number) => boolean {
  const braces: ('block' | 'template')[] = [];
  let [start, end] = [0, 0];
  return offset => {
    while (end <= offset) {
      token.lastIndex = end;
      const match = token.exec(text);
      [start, end] = match ? [match.index, token.lastIndex] : [Infinity, Infinity];
      // A quote or comment that nothing closes was misread, and must hide nothing.
      if ((match?.[1] ?? match?.[2] ?? match?.[3]) !== undefined) start = end;
      else if (match?.[0] === '{') braces.push('block');
      else if (match?.[0] === '`' || (match?.[0] === '}' && braces.pop() === 'template')) {
        templateText.lastIndex = end;
        const close = templateText.exec(text);
        if (close) end = templateText.lastIndex;
        if (close?.[0].endsWith('{')) braces.push('template');
      }
    }
    return offset < start;
  };
}

/** Imports of types alone are left out, since they load nothing. The computed part of a path becomes "*". */
export function scanJavaScript(text: string): ScannedFile {
  const isCode = codeTest(text);
  const imports = new Set<string | null>();
  for (const { index, 0: opening } of text.matchAll(keyword)) {
    if (!isCode(index)) continue;
    literal.lastIndex = index + opening.length;
    const [, , path, isJoined] = literal.exec(text) ?? [];
    const specifier = path && path.replace(/\$\{.*\}/, '*') + (isJoined ? '*' : '');
    // "vi.mock(import('./a'))" is found by its import.
    if (specifier === undefined && /^(?:jest|vi)/.test(opening)) continue;
    imports.add(specifier === undefined || specifier.startsWith('*') ? null : specifier);
  }
  const [, jsx] = /@jsxImportSource\s+([^\s*]+)/.exec(text) ?? [];
  if (jsx !== undefined)
    imports.add(`${jsx.replace(/\/$/, '')}/jsx-runtime`).add(`${jsx.replace(/\/$/, '')}/jsx-dev-runtime`);
  return { imports: [...imports], ...(testCall.test(text) && { hasTests: true }) };
}

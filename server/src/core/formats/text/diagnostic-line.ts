/** One line of a compiler's or linter's output that names a place. */
export interface DiagnosticLine {
  readonly path: string;
  readonly line: number;
  readonly column: number;
  /** Exclusive. */
  readonly end?: { readonly line: number; readonly column: number };
  /** In lower case. */
  readonly level?: string;
  readonly ruleId?: string;
  readonly message: string;
}

const levels =
  'fatal error|fatal|error|warning|warn|note|info|information|hint|remark|style|performance|portability';
const number = String.raw`\d{1,9}`;
const path = String.raw`(?<path>(?:[A-Za-z]:(?=[\\/]))?[^:"<>|*?\t]{1,1000}?)`;

/** Checkstyle's and Maven's `[ERROR] `, and the `vet: ` before a type error. */
const lead = new RegExp(String.raw`^(?:\[(?<level>${levels})\] +|vet(?:\.exe)?: )`, 'i');

const places = [
  // a.c:2:9: and a.py:2:9:2:13: and a.ts:2:9 -
  String.raw`:(?<line>${number})(?::(?<column>${number})(?::(?<endLine>${number}):(?<lastColumn>${number}))?(?::| -(?= )|(?= ))|:)(?!\d)`,
  // a.ts(2,9): and a.cs(2,9,2,14):
  String.raw`\((?<line>${number})(?:,(?<column>${number})(?:,(?<endLine>${number}),(?<endColumn>${number}))?)?\) ?:`,
  // A.java:[2,9]
  String.raw`:\[(?<line>${number}),(?<column>${number})\]`,
].map(place => new RegExp(String.raw`^${path}${place} *(?<rest>\S.*)$`, 's'));

const code = String.raw`[A-Z]{1,8}\d{2,5}`;
const leadingLevel = new RegExp(
  String.raw`^(?:(?<word>${levels})(?: (?<code>${code})|\[(?<name>[\w-]+)\])?: *|\[(?<bracketed>${levels})\] +)`,
  'i',
);
const leadingCode = new RegExp(String.raw`^(?<code>${code}|invalid-syntax(?=:)):? (?:\[\*\] )?`);
const trailingCode = /(?<= )\[(?:(?<level>Error|Warning)\/)?(?<code>[\w./@=+,-]{2,200})\]$/;

export function readDiagnosticLine(text: string): DiagnosticLine | undefined {
  const led = lead.exec(text);
  const body = text.slice(led?.[0].length ?? 0).trimStart();
  // A message may name a place too, so the first on the line counts.
  const [found] = places
    .map(pattern => pattern.exec(body)?.groups)
    .filter(groups => groups !== undefined)
    .sort((left, right) => (left.path ?? '').length - (right.path ?? '').length);
  if (!found) return undefined;
  const { path = '', line, column = 0, endLine, endColumn, lastColumn, rest = '' } = found;
  const said = readMessage(rest);
  const level = said.level ?? led?.groups?.level?.toLowerCase();
  // Without a level, a stack frame, a time of day or a host and port has the same shape.
  if (level === undefined && (/^\s/.test(text) || !isFileName(path, column !== 0))) return undefined;
  if (/(^|[\sT[])\d\d?$/.test(path)) return undefined;
  const end = endLine && { line: Number(endLine), column: Number(endColumn ?? Number(lastColumn) + 1) };
  return { ...said, level, path, line: Number(line), column: Number(column), end: end || undefined };
}

function isFileName(path: string, hasColumn: boolean): boolean {
  return /\.[A-Za-z][\w+]*$/.test(path) || ((hasColumn || /[\\/]/.test(path)) && !path.includes(' '));
}

/** Takes the level and the rule id out of what follows a place. */
export function readMessage(text: string): Pick<DiagnosticLine, 'level' | 'ruleId' | 'message'> {
  const levelled = leadingLevel.exec(text);
  const { word, bracketed, code, name } = levelled?.groups ?? {};
  const coded = levelled ? null : leadingCode.exec(text);
  const message = text.slice((levelled ?? coded)?.[0].length ?? 0);
  const leading = code ?? name ?? coded?.groups?.code;
  const trailing = leading === undefined ? trailingCode.exec(message) : null;
  return {
    level: (word ?? bracketed ?? trailing?.groups?.level)?.toLowerCase(),
    ruleId: leading ?? trailing?.groups?.code,
    message: message.slice(0, trailing?.index).trim(),
  };
}

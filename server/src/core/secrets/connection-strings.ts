// Every repeat is bounded, so each search is linear.
import { type Secret, secret } from './secret';
import { isPlaceholder, isSourceFile, looksChosen, readsAsName } from './values';

/** `user:password@host` in a URL, in the DSN of Go's MySQL driver, and with Oracle's slash. */
const logins = [
  /:\/\/(?<user>[^\s:/"'`?#]{0,100}):(?!\d{1,5}[?#])(?<password>[^\s/"'`\\@](?:[^\s/"'`\\@]|@(?![\w.-]{1,100}[:,?])){5,199})@(?<host>[\w.-]{1,100}|\[[\da-f:]{2,40}\])/dg,
  /(?<![\w.-])(?<user>[\w.-]{1,64}):(?<password>[^\s"'`\\:]{6,200})@(?:tcp[46]?|unix|cloudsql)\((?<host>[\w.-]{0,100})/dg,
  /(?:jdbc:oracle:\w{3,4}:|\bsqlplus (?:-\w{1,6} )?)(?<user>[\w$#]{1,64})\/"?(?<password>[^\s"'`\\@]{6,200})"?@(?:\/\/)?(?<host>[\w.-]{0,100})/dg,
];

// A line may start with the sign of a diff.
const secretKey =
  /(?<=^[+-]?|[\s;,?&"'`>:=])(?:(?:ssl|proxy|(?:key|trust)store)?password|passwd|pwd|(?:account|(?:shared)?access|application ?)key|(?:client ?)?secret|sig) ?= ?/gim;
const otherKey =
  /(?<![\w.$]|.-)(?:(?<host>server|data source|host(?:name|addr)?|addr(?:ess)?|(?:account|blob)?endpoint|dsn|dbq)|database(?:name)?|dbname|initial catalog|user(?: ?id|name)?|uid|driver|provider|port|sslmode|account(?:name)?|sharedaccesskeyname|sv) ?= ?(?:tcp:|\w{2,5}:\/\/)?(?<value>[\w.-]{0,100})/gi;
/** A JDBC or database URL, or the `host:port,` that starts a Redis configuration. */
const address =
  /\b(?:jdbc(?::\w{2,20}){1,2}|postgres(?:ql)?|mysql|mariadb|sqlserver|mssql|mongodb|rediss?|clickhouse)(?:\+\w{1,12})?:(?:\/\/(?<url>[\w.-]{1,100}))?|(?<![\w.-])(?<redis>[\w.-]{1,100}):\d{4,5},(?!\s)/i;
/** A value that starts with an operator is the code between two strings. */
const enclosed =
  /^(?:\{(?<braced>(?:[^{}\r\n]|\}\}){6,200})\}|(?<quote>""?|'|&quot;)(?![\s+.&,;)|])(?<quoted>[^"'`\r\n]{6,200}?)\k<quote>)/d;
const bareValues = {
  ';': /^(?:[^\s;"'`\\<{](?:[^;"'`\\<\r\n=]{4,198}[^\s;"'`\\<=])(?<!&quot)(?=;)|(?:(?!&quot;)[^\s;"'`\\<]){6,200})/,
  '&': /^[^\s&;#"'`\\<)]{6,200}/,
  ',': /^[^\s,"'`\\<)]{6,200}/,
  ' ': /^[^\s"'`\\<]{6,200}/,
};
/** How far from a password the rest of its connection string is looked for. */
const reach = 240;

/** A plain word is a stand-in unless the host could be a real one. */
function isPassword(password: string, host: string): boolean {
  if (isPlaceholder(password)) return false;
  const isRealHost =
    /\w\.\w/.test(host) && !/(?:^|\.)(?:example|test|localhost|local|invalid|host)(?:\.|$)|^127\./.test(host);
  const isRandom = /^[a-z]+$/i.test(password) && !readsAsName(password);
  return looksChosen(password) || isRandom || (isRealHost && !/pass|secret|token|key|auth/i.test(password));
}

function* loginSecrets(text: string): Generator<Secret> {
  if (!text.includes('@')) return;
  for (const login of logins)
    for (const { groups = {}, indices } of text.matchAll(login)) {
      const { user, password = '', host = '' } = groups;
      if (password !== user && isPassword(password, host))
        yield secret(
          'url-password',
          'a password in a URL',
          indices?.groups?.password?.[0] ?? 0,
          password.length,
        );
    }
}

/** What parts the settings: ADO.NET and ODBC use `;`, URLs `&`, Redis `,` and libpq a space. */
function separatorOf(before: string, after: string): keyof typeof bareValues | undefined {
  if (/(?:[?&]|&amp;)$/.test(before)) return '&';
  if (/; ?$/.test(before)) return ';';
  if (before.endsWith(',')) return ',';
  // These are a call's named arguments.
  if (/[,(]\s+$/.test(before)) return undefined;
  return /^\S*;/.test(after) ? ';' : ' ';
}

/** The value at the start of `after`, and how far in it starts. */
function valueIn(after: string, separator: keyof typeof bareValues): [value: string, offset: number] {
  const { groups = {}, indices } = enclosed.exec(after) ?? {};
  const { braced, quoted } = groups;
  if (quoted !== undefined) return [quoted, indices?.groups?.quoted?.[0] ?? 0];
  if (braced === undefined) return [bareValues[separator].exec(after)?.[0] ?? '', 0];
  // ODBC's braces look like an interpolated expression.
  return [readsAsName(braced) || /^[\w.]+[([]|^ /.test(braced) ? '' : braced, 1];
}

const isInString = (before: string): boolean =>
  ['"', "'", '`'].some(quote => before.split(quote).length % 2 === 0);

function* settingSecrets(path: string, text: string): Generator<Secret> {
  for (const { 0: key, index } of text.matchAll(secretKey)) {
    const start = index + key.length;
    const after = text.slice(start, start + reach).split(/[\r\n]/, 1)[0] ?? '';
    const near = text.slice(Math.max(index - reach, 0), index);
    const before = near.slice(near.lastIndexOf('\n') + 1);
    const separator = separatorOf(before.slice(-10), after);
    const [value, offset] = separator ? valueIn(after, separator) : ['', 0];
    // Code that a page or a notebook quotes, as in `connect(user=u,password=config.pw2)`.
    const isArgument = separator === ',' && readsAsName(value) && /[._]/.test(value);
    if (value === '' || isArgument || isPlaceholder(value)) continue;

    // A string may go on from the lines above, or be put together from several.
    const context = /(?:["'`];?|;\s+(?:[+-]\s*)?)$/.test(near.slice(-60)) ? near : before;
    const rest = `${context} ${after.slice(offset + value.length)}`;
    const others = [...rest.matchAll(otherKey)];
    const named = address.exec(context);
    const host =
      named?.groups?.url ?? named?.groups?.redis ?? others.find(other => other.groups?.host)?.groups?.value;
    const isConnection =
      isSourceFile(path) && !isInString(before)
        ? // It may be in a comment or a string of many lines, but a program's own assignments have spaces.
          host !== undefined && others.length > 1 && !key.includes(' ') && !readsAsName(value)
        : named !== null ||
          others.length > 0 ||
          // One part of a string that is put together over several lines.
          (/["'`];?$/.test(before) && /^;["'`]/.test(after.slice(value.length)));
    if (isConnection && isPassword(value.replaceAll(' ', ''), host ?? ''))
      yield secret('credential-assignment', 'a secret in a connection string', start + offset, value.length);
  }
}

/** Passwords and keys in the strings that say how to reach a database or a service. */
export function findConnectionSecrets(path: string, text: string): Secret[] {
  return [...loginSecrets(text), ...settingSecrets(path, text)];
}

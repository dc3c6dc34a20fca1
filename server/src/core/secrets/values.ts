// Whether a value is a credential or only stands for one. Callers bound its length, which bounds every pattern here.

/** `${VAR}`, `$VAR`, `$(command)`, `{{ template }}`, `%VAR%`, `%s`, `<name>`, a YAML alias or tag, and so on. */
const reference =
  /\$[{(]|^\$[a-z_]|\$[A-Z_]{3}|[{<][^{<]*[}>]|\{\{|<%|%[a-z_]\w{2,}%|%\(|%[sdv]\b|^[*&!@:][\w.-]+$|^__\w+__$|^\[.*\]$|^ENC[[(]/i;
const elision = /\.\.\.|…|\*\*\*|x{4}|(.)\1{5}|1234567|abcdefg/i;
const standInWords = new Set(
  `your my example sample dummy fake mock stub placeholder redacted masked todo test testing demo replace insert
   change changeme changeit invalid wrong foo bar here some dev`.split(/\s+/),
);
const stockValue =
  /^(?:(?:new|old)?[-_]?p[a@]ss(?:w[o0]r?d)?|s[e3]cr[e3]t|token|admin|root|guest|user|postgres|mysql|abc|qwerty)[-_]?\d{0,6}!?$/i;
const location =
  /^(?:[a-z][\w+.-]*:\/\/|arn:|urn:|vault:|\.{0,2}\/[\w.-]+\/|~\/|[a-z]:\\)|\.(?:json|pem|key|txt|ya?ml|[jt]s|p12|env)$/i;
const version = /^[v^~]?\d+\.\d+\.\d/;
const passwordHash = /^\$(?:\d[a-z]?|argon2\w*|scrypt|pbkdf2[\w-]*)\$/;
const sourceFile =
  /\.(?:[cm]?[jt]sx?|py|pyi|rb|go|rs|java|kts?|scala|swift|dart|php|cs|[ch](?:pp)?|cc|lua|exs?|vue|svelte|tf|map)$/i;

/** In a program, a value without quotes is an expression. */
export const isSourceFile = (path: string): boolean => sourceFile.test(path);

function wordsOf(value: string): string[] {
  return value.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g) ?? [];
}

/** Made of words, as a name is. Random text falls into much shorter pieces. */
export function readsAsName(value: string): boolean {
  const words = wordsOf(value.replace(/[-_.]v\d\b/gi, ''));
  const letters = words.join('').length;
  const digits = value.replace(/\D/g, '').length;
  return /^[\w.:/@$#-]+$/.test(value) && digits <= 3 && letters >= 3 * words.length && letters > 0;
}

export function isPlaceholder(value: string): boolean {
  if ([reference, elision, stockValue, location, version, passwordHash].some(pattern => pattern.test(value)))
    return true;
  // Long random text holds a short word now and then, so there only a long one counts.
  const shortest = value.length > 24 && !readsAsName(value) ? 4 : 2;
  return wordsOf(value).some(word => word.length >= shortest && standInWords.has(word.toLowerCase()));
}

/** Prose and labels, in any language, are not: they lack digits and symbols, or have spaces or other scripts. */
export function looksChosen(value: string): boolean {
  if (!/^[!-~]+$/.test(value) || !/[a-z]/i.test(value)) return false;
  return /\d|[!#%&*^@+$]./.test(value) || (value.length >= 16 && !readsAsName(value) && /^\w+$/.test(value));
}

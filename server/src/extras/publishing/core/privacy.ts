import { literally } from '../../../core/base/wording';
import { scanSecrets } from '../../../core/secrets/scan';
import { type Write, textsOf } from './publication';

/** What is particular to the machine that publishes. */
export interface LocalFacts {
  readonly root: string;
  /** Other folders of its own, such as the user's home. */
  readonly folders: readonly string[];
  /** Those who acted on the runs, as git names them. */
  readonly people: readonly string[];
  /** Tokens, which may have no shape that a scan would know. */
  readonly credentials: readonly string[];
}

export interface Leak {
  readonly kind: 'secret' | 'personal_data' | 'local_path';
  readonly key: string;
  /** Where it is. Never the text itself. */
  readonly place: string;
}

// The documentation domains, git's own user and images such as logo@2x.png are nobody's address.
const address =
  /(?<![\w.%+-])(?!git@)[\w.%+-]{1,64}@(?!example\.(?:com|org|net)\b(?![.-]\w)|\dx\.)(?:[a-z\d-]{1,63}\.){1,8}[a-z]{2,24}\b/gi;
const personalField =
  /\b(?:customer[ _-]?(?:id|name)|account[ _-]?number|card[ _-]?number|ssn|phone(?:[ _-]?number)?)["']?\s?[:=]\s?["']?\+?\d[\d -]{5,}/gi;
const wellKnownFolder = String.raw`/(?:home|Users)/[^\s/]+/|/root/|/(?:private/)?var/folders/|/tmp/sluice-|[A-Za-z]:[\\/]+Users[\\/]|file:///`;

/** A folder with either kind of slash. One as short as /app is as likely a route, and tells nothing. */
function spellings(folders: readonly string[]): string[] {
  return folders
    .map(folder => folder.replace(/[\\/]+$/, '').split(/[\\/]/))
    .filter(parts => parts.length > 2)
    .map(parts => parts.map(literally).join(String.raw`[\\/]+`));
}

function localPath({ root, folders }: LocalFacts): RegExp {
  const own = spellings([root, ...folders]).map(folder => String.raw`${folder}(?![\w-])`);
  return new RegExp(String.raw`(?<![\w.-])(?:${[...own, wellKnownFolder].join('|')})[^\s"'\`)]*`, 'g');
}

/** Paths into the repository, as they read from its root. */
export function relativised(text: string, { root }: LocalFacts): string {
  return spellings([root]).reduce(
    (rest, folder) => rest.replace(new RegExp(String.raw`(?<![\w.-])(?:file://)?${folder}[\\/]+`, 'g'), ''),
    text,
  );
}

/** For sentences that Sluice composed, which nobody could reword to get them past the write gate. */
export function anonymised(text: string, machine: LocalFacts): string {
  const unnamed = machine.people.reduce(
    (rest, name) =>
      rest.replace(new RegExp(String.raw`(?<!\S)${literally(name)}(?![\w@-])`, 'g'), 'a person'),
    relativised(text, machine),
  );
  return unnamed
    .replace(address, '(an address)')
    .replace(personalField, '(personal data)')
    .replace(localPath(machine), '(a local path)');
}

/** What must not leave in a text, each with its 1-based line. Some values are secrets only in the file at `path`. */
export async function leaksIn(
  text: string,
  machine: LocalFacts,
  path = '',
): Promise<{ kind: Leak['kind']; line: number }[]> {
  const leaks = [];
  // A reader sees the text without the escapes, which would hide a token from the scan.
  for (const spelling of new Set([text, text.normalize('NFKC').replace(/\\([!-/:-@[-`{-~])/g, '$1')])) {
    const matches = (...patterns: RegExp[]): number[] =>
      patterns.flatMap(pattern => [...spelling.matchAll(pattern)].map(({ index }) => index));
    const offsets = {
      secret: [
        ...(await scanSecrets(path, spelling)).map(({ span }) => span.start),
        ...matches(...machine.credentials.map(value => new RegExp(literally(value), 'g'))),
      ],
      personal_data: matches(address, personalField),
      local_path: matches(localPath(machine)),
    };
    for (const kind of ['secret', 'personal_data', 'local_path'] as const)
      for (const offset of offsets[kind])
        leaks.push({ kind, line: spelling.slice(0, offset).split('\n').length });
  }
  return leaks;
}

export async function findLeaks(writes: readonly Write[], machine: LocalFacts): Promise<Leak[]> {
  const leaks = new Map<string, Leak>();
  for (const write of writes) {
    for (const { label, text } of textsOf(write)) {
      for (const { kind, line } of await leaksIn(text, machine)) {
        const place = `${label}, line ${line}`;
        leaks.set([kind, write.key, place].join(), { kind, key: write.key, place });
      }
    }
  }
  return [...leaks.values()];
}

/** Where nobody is at hand to reword a post, only the lines that leak are held back. Outside text is one line each. */
export async function withoutLeaks(text: string, machine: LocalFacts): Promise<string> {
  const leaking = new Set((await leaksIn(text, machine)).map(({ line }) => line - 1));
  return text
    .split('\n')
    .map((line, index) =>
      leaking.has(index) ? line.replace(/^(\* )?.*/, '$1(Withheld: it may hold private data.)') : line,
    )
    .join('\n');
}

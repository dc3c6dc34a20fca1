import { splitLines } from '../base/lines';
import { shortHash } from '../base/wording';
import type { ChangedFile } from '../model/change';
import type { BlobContent, FilePair, Version } from '../model/run-diff';
import { linkMode, submoduleMode } from '../selection/change';

/** One file of a diff, as a person can read it. */
export interface ShownFile extends ChangedFile {
  /** Null for a side that does not exist. */
  readonly before: string | null;
  readonly after: string | null;
  /** False when the two sides describe the file, whose own text would show no difference or cannot be shown. */
  readonly is_text: boolean;
  /** What the text alone does not tell. */
  readonly notes: readonly string[];
}

const modeNames: Readonly<Record<string, string>> = {
  '100644': 'not executable',
  '100755': 'executable',
  [linkMode]: 'a symbolic link',
  [submoduleMode]: 'a submodule',
};
const nameOf = ({ mode }: Version): string => modeNames[mode] ?? `of mode ${mode}`;

/** Whatever differs between the two versions differs in what is shown, or is said in a note. */
export function showFile(pair: FilePair, contentOf: (version: Version) => BlobContent): ShownFile {
  const { file, before, after, caveat } = pair;
  const versions = [before, after].filter(version => version !== undefined);
  const contents = versions.map(contentOf);
  const texts = versions.map(version => textOf(version, contentOf(version)));
  const hasNewMode = before !== undefined && after !== undefined && before.mode !== after.mode;
  const looksSame = texts.length === 2 && texts[0] === texts[1];
  const isText = !texts.includes(undefined) && !(looksSame && (hasNewMode || before?.blob !== after?.blob));
  const side = (version: Version | undefined): string | null =>
    version
      ? ((isText ? textOf(version, contentOf(version)) : undefined) ?? describe(version, contentOf(version)))
      : null;

  const [oldEnds, newEnds] = contents.map(content =>
    content.kind === 'text' ? encodingOf(content.text) : '',
  );
  const notes = [
    caveat,
    isText && hasNewMode && `It was ${nameOf(before)}, and is now ${nameOf(after)}.`,
    isText && !before && after?.mode === '100755' && 'It is executable.',
    isText && oldEnds && newEnds && oldEnds !== newEnds && `It had ${oldEnds}, and now has ${newEnds}.`,
    contents.some(content => content.kind === 'text' && content.isMasked) &&
      'A secret is masked in the text that was kept, so its line shows as changed.',
    isText &&
      contents.some(({ kind }) => kind === 'binary') &&
      'It is not UTF-8, so some characters are not shown.',
  ];
  return {
    ...file,
    before: side(before),
    after: side(after),
    is_text: isText,
    notes: notes.filter((note): note is string => Boolean(note)),
  };
}

/** With no byte order mark and one kind of line end, as an editor has it. */
function textOf({ mode }: Version, content: BlobContent): string | undefined {
  if (mode === linkMode || mode === submoduleMode || content.kind === 'lost') return undefined;
  const text = content.kind === 'text' ? content.text : content.legible;
  return text === undefined ? undefined : splitLines(text).join('\n');
}

function encodingOf(text: string): string {
  const ends = Object.entries({ CRLF: /\r\n/, LF: /(?<!\r)\n/, CR: /\r(?!\n)/ })
    .filter(([, pattern]) => pattern.test(text))
    .map(([name]) => name);
  const parts = [
    ends.length > 0 && `${ends.join(' and ')} line ends`,
    text.startsWith('\uFEFF') && 'a byte order mark',
  ];
  return parts.filter(Boolean).join(' and ');
}

function describe(version: Version, content: BlobContent): string {
  const id = shortHash(version.blob);
  if (version.mode === submoduleMode) return `A submodule at commit ${id}\n`;
  if (version.mode === linkMode && content.kind === 'text') return `A symbolic link to ${content.text}\n`;
  const what = {
    text: ['Text', content.kind === 'text' && encodingOf(content.text)].filter(Boolean).join(' with '),
    binary: 'A binary file',
    'too-large': 'A file of over 5 MB',
    lost: 'Not available: these bytes were never committed, or git no longer has them',
  }[content.kind];
  return `${what}\nIt is ${nameOf(version)}\nBlob ${id}\n`;
}

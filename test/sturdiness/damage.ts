// Changes to a valid text that leave most of it valid, so that a reader gets past its first check.
import fc from 'fast-check';

const pieces = [
  ...'{}[]()<>"\'`,:;=.\\/*!#|&%$@?~^+-0a \n\r\t\0：\u3000\uFEFF\u2028\uD83D😀語İ',
  ...['', ': ', ' #', '\n  ', '\n- ', '\r\n', '\n---\n', '&a ', '*a', '<<: ', '? ', '!!', '**/', '../'],
  ...['//', '/*', '<!--', '-->', '```', '\n## ', '${', '\\u', '<![CDATA[', '&#0;', '<think>', '</think>'],
];
const values = [
  ...['null', 'true', '-1', '0', '1.5', '1e999', '4294967296', '9'.repeat(30), '[]', '{}', '[null]', '[{}]'],
  ...['__proto__', 'constructor', '', ' ', '%', '../..', '(', '\\u0000', '\\ud83d'].flatMap(word => [
    word,
    `"${word}"`,
  ]),
];

const splice = (text, at, cut, piece) => text.slice(0, at) + piece + text.slice(at + cut);
const pick = (items, place) => items[place % items.length];

function replaceMatch(text, pattern, place, replace) {
  const matches = [...text.matchAll(pattern)];
  const match = pick(matches, place);
  return match ? splice(text, match.index, match[0].length, replace(match[0], matches)) : text;
}

const word = /"(?:[^"\\\n]|\\.){0,200}"|[\w.-]+/g;
const line = /.*\n|.+/g;

/** A value at any depth, lists and objects too. Text that is no JSON has a word replaced instead. */
function replaceValue(text, place, value) {
  try {
    let count = 0;
    const json = JSON.parse(text, (_, each) => (count++, each));
    let before = place % count;
    const marked = JSON.stringify(json, (_, each) => (before-- === 0 ? '«value»' : each), 1);
    return marked.replace('"«value»"', () => value);
  } catch {
    return replaceMatch(text, word, place, () => value);
  }
}

const edits = {
  insert: (text, { place, length, piece }) => splice(text, place % (text.length + 1), length % 4, piece),
  value: (text, { place, value }) => replaceValue(text, place, value),
  word: (text, { place, other }) => replaceMatch(text, word, place, (_, all) => pick(all, other)[0]),
  inWord: (text, { place, piece }) =>
    replaceMatch(text, word, place, old => splice(old, old.length - 1, 0, piece)),
  dropLine: (text, { place }) => replaceMatch(text, line, place, () => ''),
  copyLine: (text, { place, other }) => replaceMatch(text, line, place, (old, all) => pick(all, other) + old),
  indent: (text, { place, length }) =>
    replaceMatch(text, line, place, old => ' '.repeat(length % 5) + old.trimStart()),
  cut: (text, { place }) => text.slice(0, place % (text.length + 1)),
  windows: text => `\uFEFF${text.replaceAll('\n', '\r\n')}`,
  // These three find work that grows faster than the text, and recursion with no bound.
  repeatPiece: (text, { place, piece, size }) =>
    splice(text, place % (text.length + 1), 0, fill(piece, size)),
  repeatOwn(text, { place, length, size }) {
    const at = place % (text.length + 1);
    return splice(text, at, 0, fill(text.slice(at, at + length), size));
  },
  // Copies that differ get past a check for repeats, and past any cache.
  repeatLine(text, { place, other, size }) {
    const copy = (old, index) => replaceMatch(old, /\w+/g, other, name => name + index);
    return replaceMatch(text, line, place, old =>
      Array.from({ length: size / old.length + 1 }, (_, index) => copy(old, index)).join(''),
    );
  },
};

const fill = (piece, size) => piece.repeat(Math.ceil(size / (piece.length || 1)));

/** A few edits, as data that shrinks well. A repetition adds up to `longest` characters. */
export function damages(longest) {
  const place = fc.noBias(fc.nat(1e6));
  const edit = fc.record({
    kind: fc.constantFrom('insert', 'insert', 'value', 'value', 'value', ...Object.keys(edits)),
    place,
    other: place,
    length: fc.integer({ min: 1, max: 24 }),
    piece: fc.constantFrom(...pieces),
    value: fc.constantFrom(...values),
    size: fc.oneof({ arbitrary: fc.nat(300), weight: 9 }, { arbitrary: fc.nat(longest), weight: 1 }),
  });
  return fc.oneof(...[1, 2, 5].map(maxLength => fc.array(edit, { minLength: 1, maxLength })));
}

export const damaged = (text, damage) => damage.reduce((rest, edit) => edits[edit.kind](rest, edit), text);

// Git's names are bytes. A byte that is no part of a UTF-8 character is spelled as one private-use character,
// U+EF80 to U+EFFF, so that each name has a spelling of its own, which leads back to the file.

const offset = 0xef00;
const standIn = /[\uEF80-\uEFFF]/;
const sequence = /[\xC2-\xDF][\x80-\xBF]|[\xE0-\xEF][\x80-\xBF]{2}|[\xF0-\xF4][\x80-\xBF]{3}|[\x80-\xFF]/g;

/** A path from one character for each of its bytes. */
export function decodePath(bytes: string): string {
  return bytes.replace(sequence, found => {
    const own = Buffer.from(found, 'latin1');
    const text = own.toString();
    return Buffer.from(text).equals(own) && !standIn.test(text)
      ? text
      : String.fromCharCode(...Array.from(own, byte => offset + byte));
  });
}

export function encodePath(path: string): Buffer {
  return Buffer.concat(
    Array.from(path, each =>
      standIn.test(each) ? Buffer.of(each.charCodeAt(0) - offset) : Buffer.from(each),
    ),
  );
}

/** Whether the path's text is not its name, so that only its bytes find the file. */
export function hasRawBytes(path: string): boolean {
  return standIn.test(path);
}

/** Code fences, code spans and comments. One that is never closed runs to the end, or is no code span. */
const markup =
  /(?<=^\uFEFF?[ \t>]{0,40})(?:(`{3,})[^`\n]*$|(~{3,}))[^]*?(?:^[ \t>]{0,40}\1\2|(?![^]))|(?<!`)(`{1,10})(?!`)(?:[^\n]|\n(?!\s*\n)){1,1000}?(?<!`)\3(?!`)|<!--[^]*?(?:-->|(?![^]))/gm;

/** Markdown with its code and comments blanked, so that offsets still fit. */
export function proseOf(text: string): string {
  return text.replace(markup, found => found.replace(/[^\r\n]/g, '`'));
}

export function withoutComments(text: string): string {
  return text.includes('<!--')
    ? text.replace(markup, found => (/^<!--[^]*-->$/.test(found) ? '' : found))
    : text;
}

/** The same text however an editor saved it. */
export function tidy(text: string): string {
  const lines = text.split(/\r\n?|\n/).map(line => line.trimEnd());
  return lines.join('\n').trim();
}

/** A text cut before each heading that is not in code. */
export function sectionsOf(text: string): string[] {
  const starts = [0, ...[...proseOf(text).matchAll(/(?<=\n)#{1,6} /g)].map(({ index }) => index)];
  return starts.map((start, index) => text.slice(start, starts[index + 1]));
}

/** Equal for copies of one text. A copy often has its own file's name for a title. */
export function gistOf(text: string): string {
  return withoutComments(text)
    .trim()
    .replace(/^# +\S+\.md\b/, '')
    .replace(/\s+/g, ' ')
    .trim();
}

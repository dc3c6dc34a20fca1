/** Plain text that Markdown shows as it is, with no link, image or markup. */
export function literal(text: string): string {
  return text.replace(/\s+/g, ' ').replace(/[!-/:-@[-`{-~]/g, '\\$&');
}

const longestBackticks = (text: string): number =>
  (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);

/** A code span that `text` cannot close. */
export function code(text: string): string {
  const longest = longestBackticks(text);
  const fence = '`'.repeat(longest + 1);
  const padding = longest > 0 ? ' ' : '';
  return fence + padding + text.replace(/[\r\n]+/g, ' ') + padding + fence;
}

/** A code block that `text` cannot close. */
export function codeBlock(text: string, info = 'text'): string {
  const fence = '`'.repeat(Math.max(longestBackticks(text) + 1, 3));
  return `${fence}${info}\n${text}\n${fence}`;
}

export function paragraphs(...parts: readonly (string | false | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n');
}

export function bullets(items: readonly string[]): string {
  return items.map(item => `- ${item}`).join('\n');
}

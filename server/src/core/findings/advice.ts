import type { ReportedFix } from '../model/report';

/** A capitalised word, two more and a full stop. No language's statement has that shape. */
const sentence = /^\p{Lu}\p{Ll}+:?( \S+){2,}\.$/u;
/** The same without the full stop, if it starts with a verb of advice. */
const imperative =
  /^(Use|Replace|Remove|Rename|Change|Consider|Prefer|Avoid|Did you mean)( \S+){2,}(?<![;{])$/;
const proseFile = /\.(md|mdx|mdc|markdown|txt|rst|adoc|tex|po)$|(^|\/)[A-Z]+$/;

/** The text of a "replacement" that tells the reader what to do, and would break the code if it were applied. */
export function adviceIn({ edits }: ReportedFix, file: string): string | undefined {
  if (proseFile.test(file)) return undefined;
  return edits.map(({ text }) => text.trim()).find(text => sentence.test(text) || imperative.test(text));
}

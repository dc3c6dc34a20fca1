import { type TextEdit, applyEdits } from '../base/span';
import type { Problem } from '../model/problem';

// One fix can uncover the next problem, as quoting a value lets its YAML parse. Chains are short.
const maxRounds = 10;

export interface Fixed {
  readonly text: string;
  readonly fixes: number;
}

/** Applies automatic fixes until none is left. */
export function fixAll(original: string, problemsOf: (text: string) => readonly Problem[]): Fixed {
  let text = original;
  let fixes = 0;
  for (let round = 0; round < maxRounds; round++) {
    const edits: TextEdit[] = [];
    // Edits that only touch collide too, so the offset at each end is marked.
    const taken = new Uint8Array(text.length + 1);
    for (const found of problemsOf(text)) {
      const fix = found.fixes.find(({ automatic }) => automatic);
      if (!fix || fix.edits.some(({ span }) => taken.subarray(span.start, span.end + 1).includes(1)))
        continue;
      for (const { span } of fix.edits) taken.fill(1, span.start, span.end + 1);
      edits.push(...fix.edits);
      fixes++;
    }
    if (edits.length === 0) break;
    text = applyEdits(text, edits);
  }
  return { text, fixes };
}

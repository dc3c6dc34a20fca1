const label = '(?:result|verdict|overall|decision|conclusion|outcome|status|結果|判定|結論)';
const failing = String.raw`(?:fail|reject|block(?:ed)?\b|no[ -]?(?:go|pass)\b|not (?:a )?pass|ng\b|changes requested|request changes|不合格|失敗)`;

const failures = [
  /\bFAIL(?:ED|S)?\b/,
  /^\W{0,20}fail(?:ed)?\W{0,20}$/im,
  new RegExp(String.raw`${label}(?: is\b|は|[ "']{0,9}[:=|→–—-])[^\p{L}\p{N}]{0,40}${failing}`, 'iu'),
  /\b(?:priority|severity)["' ]{0,9}:["' ]{0,9}(?:P0|P1|blocker|critical|error)\b/i,
];

// A finding in any of the JSON formats, whole or not.
const findings = [
  /perspective ?id["']?\s{0,9}:/,
  /["'](?:findings|diagnostics|results|issues)["']\s{0,9}:\s{0,9}\[\s{0,99}[^\s\]]/i,
];

/** The text without what only changes its look: width, emphasis, colour, tags and escapes. */
export function undecorated(text: string): string {
  return (
    text
      .replace(/\\u([\da-f]{4})/gi, (_, code: string) => String.fromCharCode(parseInt(code, 16)))
      .normalize('NFKC')
      // eslint-disable-next-line no-control-regex
      .replace(/\x1B\[[\d;]{0,20}m|\p{Cf}|<\/?\w{1,10}>|[*`~\\]/gu, '')
      .replaceAll('_', ' ')
  );
}

/** Whether the text fails a change in any wording that is known, or lists a finding. */
export function hasObjection(text: string): boolean {
  const plain = undecorated(text);
  return [...failures, ...findings].some(pattern => pattern.test(plain));
}

/** Whether the text fails a change, or lists a finding that may block. */
export function hasBlocker(text: string): boolean {
  const plain = undecorated(text);
  return failures.some(pattern => pattern.test(plain));
}

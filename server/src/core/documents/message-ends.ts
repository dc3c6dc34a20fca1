/** How much of each end of a refused JSON-RPC message is kept, to be searched for its id. */
const endLength = 1024;

const scalar = String.raw`(?:"[^"\\]*"|-?\d+)`;
const member = String.raw`\s*"\w+"\s*:\s*${scalar}\s*`;
const id = String.raw`\s*"id"\s*:\s*(?:"([^"\\]*)"|(-?\d+))\s*`;
const idAtStart = new RegExp(String.raw`^\s*\{(?:${member},)*${id}[,}]`);
const idAtEnd = new RegExp(String.raw`,${id}(?:,${member})*\}\s*$`);

/** The start and the end of a message, without what lies between. */
export function endsOf(parts: readonly Buffer[]): Buffer {
  const kept = Buffer.concat(parts);
  return kept.length > 2 * endLength
    ? Buffer.concat([kept.subarray(0, endLength), kept.subarray(-endLength)])
    : kept;
}

/** Clients write the id before the parameters or after them. */
export function idOf(message: string): string | number | null {
  const [, text, number] =
    idAtStart.exec(message.slice(0, endLength)) ?? idAtEnd.exec(message.slice(-endLength)) ?? [];
  return text ?? (number === undefined ? null : Number(number));
}

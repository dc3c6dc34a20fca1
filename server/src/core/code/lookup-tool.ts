import * as z from 'zod';
import type { LookupRequest } from '../model/lookup';

const position = z.int().min(1).max(10_000_000);

/** One flat object of plain types, which every model provider takes. */
export const lookupInput = {
  kind: z
    .enum(['function', 'definitions', 'references', 'lines', 'search'])
    .describe(
      'function: the one around path and line. definitions, references: of the name in text. lines: line to end_line of path. search: text, literally.',
    ),
  path: z
    .string()
    .max(4096)
    .optional()
    .describe('For a name, the file where you saw it. For search, a file or folder.'),
  line: position.optional(),
  end_line: position.optional(),
  text: z.string().max(200).optional().describe('A name, such as total or Cart.total, or one line of text.'),
  side: z.enum(['new', 'old']).optional().describe('old is the code before the change.'),
  offset: z.int().min(0).max(10_000_000).optional().describe("An earlier answer's next_offset."),
};

const request = z.object(lookupInput);

export const lookupTool = {
  name: 'look_up',
  description:
    'Reads code outside the diff, as numbered lines with secrets masked. Use it to see whether a suspected fault is real.',
  schema: Object.fromEntries(
    Object.entries(z.toJSONSchema(request, { io: 'input' })).filter(([key]) => key !== '$schema'),
  ) as object,
} as const;

/** A model's arguments, or what is wrong with them. Models write null for what they leave out. */
export function lookupRequestOf(input: unknown): LookupRequest | string {
  const given = Object.entries(input ?? {}).filter(([, value]) => value !== null);
  const { data, error } = request.safeParse(Object.fromEntries(given));
  return data ?? z.prettifyError(error);
}

import type { ZodObject, ZodRawShape, output } from 'zod';
import * as z from 'zod';
import type { Workspace } from '../app/workspace/workspace';

/** The ids of the parts of a brief that this client has been given since its last report. */
type ServedParts = Set<string>;

interface ToolDefinition<Input extends ZodObject, Given> {
  readonly title: string;
  readonly description: string;
  readonly input: Input;
  /** Whether it adds to the run's record, or adds a draft. No tool changes a file in the working tree. */
  readonly records: boolean;
  /** Unless a `page` is asked for, it gives what the command of the same job prints as JSON. */
  readonly call: (workspace: Workspace, given: Given, served: ServedParts) => Promise<object>;
}

export type Tool = ToolDefinition<ZodObject, unknown>;

export function tool<Shape extends ZodRawShape>({
  input,
  ...rest
}: Omit<ToolDefinition<ZodObject, output<ZodObject<Shape>>>, 'input'> & { readonly input: Shape }): Tool {
  // A misspelt argument is refused, since without it the answer would be about another change.
  return { ...rest, input: z.strictObject(input) } as Tool;
}

import { resolve } from 'node:path';
import * as z from 'zod';
import { type ReviewTarget, openTarget } from '../app/workspace/review-target';
import type { Workspace } from '../app/workspace/workspace';
import { Refusal } from '../core/base/refusal';
import type { Scope } from '../core/model/change';
import type { JsonSchema } from '../core/model/syntax';
import { listedSchema } from './listed-schema';

/** The server's instructions describe these once for all tools. */
export const scopeInput = {
  scope: z.enum(['working', 'staged']).optional(),
  base: z.string().optional(),
};

/** Without it, an answer is the command's whole JSON. */
export const pageInput = { page: z.int().min(1).optional().describe('Give 1 for a short answer.') };

interface ScopeInput {
  readonly scope?: 'working' | 'staged';
  readonly base?: string;
}

export function scopeOf({ scope, base }: ScopeInput): Scope | undefined {
  if (base === undefined) return scope && { kind: scope };
  if (scope) throw new Refusal('usage', 'Give "scope" or "base", not both.');
  return { kind: 'base', ref: base };
}

/** For tools that record or decide, whose digests must be those that git will store. */
export function exact(workspace: Workspace): Workspace {
  return workspace.reopen({ runFilters: true });
}

export function targetOf(workspace: Workspace, given: ScopeInput): Promise<ReviewTarget> {
  return openTarget(exact(workspace), { scope: scopeOf(given) });
}

/** The path from the repository's root. One that leads outside, even through a link, is refused. */
export async function pathInside(workspace: Workspace, given: string): Promise<string> {
  const absolute = resolve(workspace.root, given);
  const path = await workspace.files.locate(absolute);
  const real = path === undefined ? undefined : (await workspace.host.disk.inspect(absolute))?.realPath;
  if (path !== undefined && (real === undefined || workspace.files.relative(real) !== undefined)) return path;
  throw new Refusal(
    'outside_repository',
    `${given} is not inside ${workspace.root}. Give a path from the repository's root.`,
  );
}

/**
 * An argument that shows a contract's own schema to the agent. The use case validates it, since
 * its messages give the place and the fix. Only the `described` keys keep their descriptions.
 */
export function contract(
  schema: JsonSchema,
  described: readonly string[],
): z.ZodType<Record<string, unknown>> {
  return z.looseObject({}).meta({ ...listedSchema(schema, key => described.includes(key)) });
}

export function textOf(value: object): string {
  return JSON.stringify(value, undefined, 2);
}

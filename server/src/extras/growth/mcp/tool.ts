import type { JsonSchema } from '../../../core/model/syntax';
import { schema as caseSchema } from '../../../generated/case';
import { contract } from '../../../mcp/inputs';
import { tool } from '../../../mcp/tool';
import { proposeCase } from '../app/propose';

/** A case may have any other key. These are what an agent needs of the many that other tools write. */
const usualKeys = new Set(
  'case_id title commands id run expected_exit_code assertions type operator expected trigger_paths pattern_id evidence_level timeout_seconds'.split(
    ' ',
  ),
);

function usualPart({ properties, items, ...schema }: JsonSchema): JsonSchema {
  // A key with no type of its own is a note for another tool.
  const usual = Object.entries(properties ?? {}).filter(([key, { type }]) => type && usualKeys.has(key));
  return {
    ...schema,
    items: items && usualPart(items),
    properties: Object.fromEntries(usual.map(([key, value]) => [key, usualPart(value)])),
  };
}

const shown = usualPart(caseSchema);
const source = { type: 'object', properties: { issue_id: { type: 'string' } } } as const;

/** The listed schema can give `expected` only one type, so a model quotes its numbers. */
function withNumbers(fields: Record<string, unknown>): Record<string, unknown> {
  return JSON.parse(JSON.stringify(fields), function (this: { type?: unknown }, key, value: unknown) {
    const isCount = key === 'expected' && (this.type === 'exit_code' || this.type === 'duration_ms');
    return isCount && typeof value === 'string' && /^\d+$/.test(value) ? Number(value) : value;
  }) as Record<string, unknown>;
}

export const proposeCaseTool = tool({
  title: 'Propose a case',
  description:
    'Adds a test case as a draft, which runs once a person confirms it. Give each command an assertion about its output, or it proves nothing. Never confirm it yourself: give the user the next_step.',
  records: true,
  input: {
    case: contract({ ...shown, properties: { ...shown.properties, source } }, ['run', 'trigger_paths']),
  },
  call: (workspace, given) => proposeCase(workspace, withNumbers(given.case)),
});

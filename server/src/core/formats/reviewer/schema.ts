import { schema as contract } from '../../../generated/reviewer-report';
import { type ReplySchema, closedObject, listOf, orNull } from '../reply-schema';

const text = { type: 'string' };
const line = orNull({ type: 'integer' });

const evidenceLevels = contract.properties?.worker_claimed_evidence_level?.enum?.filter(Boolean);

const optionalInFinding = {
  end_line: line,
  snippet: orNull(text),
  evidence: orNull(text),
  checker_candidate: orNull(text),
  suggested_replacement: orNull(text),
};

const optionalInReport = {
  fixed_findings: listOf(closedObject({ id: text, file: text, line, end_line: line })),
};

/**
 * The reviewer contract as structured output, unless the prompt may be asking for a verdict. A model must fill
 * in every key of a schema, so an optional one is there only if the prompt names it.
 */
export function reviewSchemaFor(prompt: string): ReplySchema | undefined {
  if (!prompt.includes('unproven_scope') || prompt.includes('RESULT:')) return undefined;
  const named = (keys: Record<string, ReplySchema>): Record<string, ReplySchema> =>
    Object.fromEntries(Object.entries(keys).filter(([key]) => prompt.includes(key)));
  const finding = closedObject({
    perspective_id: text,
    priority: { type: 'string', enum: ['P0', 'P1', 'P2', 'P3'] },
    file: orNull(text),
    line,
    message: text,
    // Without these two, no finding could block.
    violated_invariant: orNull(text),
    affected_path: orNull(text),
    ...named(optionalInFinding),
  });
  return closedObject({
    // Sluice names the reviewer itself, and a blank name would break the contract.
    reviewer: closedObject({ name: { type: 'string', enum: ['reviewer'] } }),
    findings: listOf(finding),
    ...named(optionalInReport),
    unproven_scope: listOf(text),
    overclaim_findings: listOf(text),
    worker_claimed_evidence_level: orNull({ type: 'string', enum: evidenceLevels }),
  });
}

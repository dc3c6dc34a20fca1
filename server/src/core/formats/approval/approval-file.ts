import { type Approval, validate } from '../../../generated/approval';
import { type Digest, digestOf } from '../../base/digest';
import { canonicalJson } from '../../base/stored-json';
import type { ApprovalFile } from '../../model/approval';
import { type Statement, parseEnvelope } from './envelope';

export const approvalsFolder = '.sluice/approvals/';
const predicateType = 'urn:sluice:approval:v1';

/** The name is fixed by what is signed, so a spent approval cannot come back under another. */
export function approvalPath(runId: string): string {
  return `${approvalsFolder}${runId}.json`;
}

export function approvalId(approval: Approval): Digest {
  return digestOf(canonicalJson(approval));
}

export function statementOf(approval: Approval, baseCommit?: string): Statement {
  const subject = { name: 'change', digest: { sha256: approval.change_digest.slice('sha256:'.length) } };
  // The predicate takes no new key, since a CI that runs an earlier version would refuse it.
  const base = baseCommit === undefined ? [] : [{ name: 'base', digest: { gitCommit: baseCommit } }];
  return { subjects: [subject, ...base], predicateType, predicate: { ...approval } };
}

export function readApprovalFile(path: string, text: string): ApprovalFile | undefined {
  const envelope = parseEnvelope(text);
  if (envelope.kind !== 'envelope' || envelope.statement.predicateType !== predicateType) return undefined;
  const { statement, message, signature } = envelope;
  const approval = statement.predicate;
  const baseCommit = statement.subjects.find(({ name }) => name === 'base')?.digest.gitCommit;
  return validate(approval) && path === approvalPath(approval.run_id)
    ? { path, approval, baseCommit, message, signature }
    : undefined;
}

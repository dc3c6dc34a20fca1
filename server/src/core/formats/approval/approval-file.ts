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

/** What a signed approval says besides its predicate. */
export interface Circumstances {
  readonly baseCommit?: string | undefined;
  readonly follows?: Approval | undefined;
  readonly unviewed?: readonly { readonly path: string; readonly blob: string }[] | undefined;
}

// With more, the file could outgrow the size that is read.
const unviewedListed = 1000;

export function statementOf(
  approval: Approval,
  { baseCommit, follows, unviewed = [] }: Circumstances = {},
): Statement {
  const sha256 = (digest: string): { sha256: string } => ({ sha256: digest.slice('sha256:'.length) });
  // The predicate takes no new key, since a CI that runs an earlier version would refuse it.
  const subjects = [
    { name: 'change', digest: sha256(approval.change_digest) },
    ...(baseCommit === undefined ? [] : [{ name: 'base', digest: { gitCommit: baseCommit } }]),
    ...(follows ? [{ name: `follows/${follows.run_id}`, digest: sha256(approvalId(follows)) }] : []),
    ...unviewed
      .slice(0, unviewedListed)
      .map(({ path, blob }) => ({ name: `unviewed/${path}`, digest: { gitBlob: blob } })),
  ];
  return { subjects, predicateType, predicate: { ...approval } };
}

export function readApprovalFile(path: string, text: string): ApprovalFile | undefined {
  const envelope = parseEnvelope(text);
  if (envelope.kind !== 'envelope' || envelope.statement.predicateType !== predicateType) return undefined;
  const { statement, message, signature } = envelope;
  const approval = statement.predicate;
  const baseCommit = statement.subjects.find(({ name }) => name === 'base')?.digest.gitCommit;
  const named = (prefix: string): string[] =>
    statement.subjects.flatMap(({ name }) => (name?.startsWith(prefix) ? name.slice(prefix.length) : []));
  const [[follows], unviewed] = [named('follows/'), named('unviewed/')];
  return validate(approval) && path === approvalPath(approval.run_id)
    ? { path, approval, baseCommit, follows, unviewed, message, signature }
    : undefined;
}

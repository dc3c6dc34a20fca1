import { count, listed } from '../base/wording';
import type { ApprovalNotes } from '../model/approval';
import type { RunEvent } from '../model/event';
import { describeScope } from '../selection/change';
import { shortId } from './history';

export function describeNotes({ follows, unviewed = [] }: ApprovalNotes): string[] {
  return [
    ...(follows === undefined ? [] : [`It follows the approval of run ${shortId(follows)}.`]),
    ...(unviewed.length > 0 ? [`Not viewed: ${listed(unviewed)}.`] : []),
  ];
}

/** One event as a sentence. */
export function describeEvent(event: RunEvent): string {
  switch (event.type) {
    case 'run_started':
      return `Started on ${count(event.files.length, 'file')} (${describeScope(event.scope)}), risk ${event.risk_level}.`;
    case 'report_recorded':
      return `${event.report.sources.map(({ name }) => name).join(', ')} reported ${count(event.report.findings.length, 'finding')}.`;
    case 'report_unread':
      return event.detail;
    case 'set_aside':
      return `${event.by} set aside what could not be read.`;
    case 'triaged':
      return `${event.by} marked ${event.fingerprint.slice('sha256:'.length).slice(0, 12)} ${event.state.replace('_', ' ')}: ${event.reason}`;
    case 'approved':
      return [
        `${event.approval.approver} approved (${event.approval.purpose}): ${event.approval.reason}`,
        ...describeNotes(event).map(note => `(${note})`),
      ].join(' ');
    case 'rejected':
      return `${event.by} rejected: ${event.reason}`;
    case 'revoked':
      return `${event.by} revoked: ${event.reason}`;
    case 'finished':
      return `Merged as ${event.receipt.claims.commit.slice(0, 12)}.`;
    case 'plan_submitted':
      return `A ${event.plan.riskLevel} plan was submitted.`;
    case 'step_finished':
      return `${event.step}${event.status === 'completed' ? '' : ' could not run'}: ${event.detail}`;
    case 'evidence_recorded':
      return `${event.result.case_id}: ${event.edited_meanwhile ? 'void, since files changed as it ran' : event.result.status}${event.rerun_by ? `, rerun by ${event.rerun_by}` : ''}.`;
    case 'lesson_recorded':
      return `Lesson for ${event.lesson.rule}: ${event.lesson.observed}`;
    case 'publication_prepared':
      return `Prepared for ${event.destination}: ${event.writes.join('; ') || 'nothing'}.`;
    case 'test_design_submitted':
      return `A design of ${count(event.design.tests.length, 'test')} was submitted.`;
    default:
      return 'An event that a newer Sluice recorded.';
  }
}

import type { ReviewRequest } from '../../app/review/review';
import { Refusal } from '../../core/base/refusal';
import { executing } from '../executing';
import type { Feature } from '../feature';
import { briefRequest, reviewProgress, reviewRequest } from '../messages/reviewing';
import { recording } from './runs-recording';

/** A whole review on request, and the brief for a reviewer that Sluice cannot reach. */
export const reviewing: Feature = context => {
  const { answer, connection, logError } = context;
  const underReview = new Set<string>();

  answer(reviewRequest, ({ root, reviewer: choice, full, progressToken }, token) =>
    executing(context, root, token, async ({ workspace, scope, signal }) => {
      const { review } = await import('../../app/review/review');
      const { chosenReviewer } = await import('../chosen-reviewer');
      const reviewer = await chosenReviewer(choice, workspace, connection, token);
      // A second review would pay the model for the same parts again.
      if (underReview.has(workspace.root))
        throw new Refusal('busy', 'This change is being reviewed. Wait for that review, or cancel it.');
      underReview.add(workspace.root);
      const tell = (message: string): void => {
        if (progressToken !== undefined)
          connection.sendProgress(reviewProgress, progressToken, { message }).catch(logError);
      };
      try {
        return await review(workspace, { scope, signal, reviewer, full, ...narration(tell) });
      } finally {
        underReview.delete(workspace.root);
      }
    }),
  );
  answer(briefRequest, ({ root, maxInputTokens, full }) =>
    recording(context, root, async (workspace, project) => {
      const { briefOf, reportBrief } = await import('../../app/findings/brief');
      const { openTarget } = await import('../../app/workspace/review-target');
      const target = await openTarget(workspace, { scope: await project.scope() });
      return reportBrief(target, await briefOf(target, maxInputTokens, { full }));
    }),
  );
};

/** The reviewer and the checks run side by side, so one line names all that is under way. */
function narration(
  tell: (message: string) => void,
): Pick<ReviewRequest, 'onSend' | 'onStart' | 'onFinish' | 'onStep'> {
  const underWay = new Map<string, string>();
  const update = (activity: string, message?: string): void => {
    if (message === undefined) underWay.delete(activity);
    else underWay.set(activity, message);
    if (underWay.size > 0) tell([...underWay.values()].join(' '));
  };
  return {
    onSend: message => update('reviewer', message),
    onStart: ({ key, contract }) => update(key, `Verifying ${contract.id}.`),
    onFinish: ({ key }) => update(key),
    onStep({ step, status }) {
      if (step === 'validate' && status === 'passed') tell('Running the scanners.');
      if (step.startsWith('gate:')) tell(`Scanner ${step.slice('gate:'.length)}: ${status}.`);
      update(step);
    },
  };
}

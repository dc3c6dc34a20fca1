import { outcomeOf } from '../failures';
import type { Feature } from '../feature';
import { serveFindings } from './findings';
import { serveRuns } from './runs';

/** Both show what the inbox brought, and the first look at an inbox alters the change, so it comes first. */
export const findingsAndRuns: Feature = context => {
  const refreshes = [serveFindings(context), serveRuns(context)];
  context.refresher.add(async (project, signal) => {
    const { takeInInbox } = await import('../../app/findings/inbox');
    // Whatever stops it stops the views too, and they give the reason.
    if (project.isListed)
      await outcomeOf(async () => takeInInbox(project.workspace, { scope: await project.scope() }));
    for (const refresh of refreshes) await refresh(project, signal);
  });
};

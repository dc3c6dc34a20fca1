import { isDeepStrictEqual } from 'node:util';
import type { FindingsReport } from '../../app/findings/list-findings';
import { triageStates } from '../../core/base/levels';
import { limits } from '../../core/base/limits';
import { Refusal } from '../../core/base/refusal';
import { outcomeOf } from '../failures';
import type { Context } from '../feature';
import {
  type FindingReport,
  type FindingUpdates,
  type FindingsState,
  type ShownFindings,
  didChangeFindings,
  didUpdateFindings,
  fixPromptRequest,
  importReportRequest,
  triageRequest,
} from '../messages/findings';
import type { Project } from '../project';
import { pathOf } from '../projects';
import type { Refresh } from '../refresher';
import { diagnosticsOfFindings } from './findings-diagnostics';
import { withPrecedents } from './findings-precedents';
import { serveSuggestions } from './findings-suggestions';
import { recording } from './runs-recording';

// The list is sent again whenever a finding comes or goes.
const adviceShown = 5000;

/** Findings where the code is now: as diagnostics for every client, and in full for one that has views. */
export function serveFindings(context: Context): Refresh {
  const { answer, connection, diagnostics, host, options } = context;
  const latest = new Map<Project, FindingsState['findings']>();
  serveSuggestions(context, project => {
    const outcome = latest.get(project);
    return outcome?.kind === 'ready' ? outcome.value.findings : [];
  });

  answer(importReportRequest, ({ root, uri }) =>
    recording(context, root, async (workspace, project) => {
      const path = pathOf(uri);
      if (path === undefined) throw new Refusal('usage', `${uri} is not a file. Save the report first.`);
      const { importFile } = await import('../../app/findings/import-findings');
      const read = (): Promise<string> => host.disk.readText(path, limits.reportBytes);
      return (await importFile(workspace, { path, scope: await project.scope() }, read)).imported;
    }),
  );
  answer(triageRequest, ({ root, id, state, reason }) =>
    recording(context, root, async (workspace, project) => {
      const { triage } = await import('../../app/findings/triage');
      if (!triageStates.includes(state))
        throw new Refusal('usage', `"state" must be one of: ${triageStates.join(', ')}.`);
      await triage(workspace, { ids: [id], state, reason, scope: await project.scope() });
      return null;
    }),
  );
  answer(fixPromptRequest, async ({ root, id }) => {
    const [project] = await Promise.all([context.projects.at(root), context.takeInEdits()]);
    const { promptToFix } = await import('../../app/findings/fix-findings');
    return promptToFix(project.workspace, await project.scope(), id);
  });

  return async (project, signal) => {
    const owner = `findings ${project.root}`;
    if (!project.isListed) {
      if (latest.delete(project)) diagnostics.replace(owner, new Map());
      return;
    }
    const findings = await outcomeOf(async () => {
      const { listFindings } = await import('../../app/findings/list-findings');
      const { report } = await listFindings(project.workspace, { scope: await project.scope() });
      return withPrecedents(project, bounded(report));
    });
    signal.throwIfAborted();
    const updates = updatesOf(latest.get(project), findings);
    latest.set(project, findings);
    diagnostics.replace(
      owner,
      diagnosticsOfFindings(project, findings.kind === 'ready' ? findings.value.findings : []),
    );
    if (updates?.length === 0) return;
    if (options.views && options.findingUpdates && updates)
      return connection.sendNotification(didUpdateFindings, { root: project.root, updates });
    if (options.views)
      return connection.sendNotification(didChangeFindings, { root: project.root, findings });
    // With no view to say so, missing squiggles would read as a clean change.
    for (const message of findings.kind === 'ready' ? findings.value.unread : [findings.message])
      connection.console.warn(message);
  };
}

/** What turns one list into the next, if replacing some of its findings is enough. */
function updatesOf(
  earlier: FindingsState['findings'] | undefined,
  later: FindingsState['findings'],
): FindingUpdates['updates'] | undefined {
  if (earlier?.kind !== 'ready' || later.kind !== 'ready')
    return isDeepStrictEqual(earlier, later) ? [] : undefined;
  const [before, after] = [earlier.value, later.value].map(value => ({
    ...value,
    findings: value.findings.length,
  }));
  if (!isDeepStrictEqual(before, after)) return undefined;
  return later.value.findings.flatMap((finding, index) =>
    isDeepStrictEqual(finding, earlier.value.findings[index]) ? [] : { index, finding },
  );
}

/** Only advice is cut. What stands in the way of a merge is all there, and comes first. */
function bounded(report: FindingsReport): ShownFindings {
  const having = (...effects: FindingReport['effect'][]): FindingReport[] =>
    report.findings.filter(({ effect }) => effects.includes(effect));
  const advice = [...having('advisory', 'elsewhere'), ...having('pre_existing')];
  const optional = new Set(advice);
  const findings = [
    ...having('blocks'),
    ...report.findings.filter(finding => !finding.blocking && !optional.has(finding)),
    ...advice.slice(0, adviceShown),
  ];
  return { ...report, findings, omitted: report.findings.length - findings.length };
}

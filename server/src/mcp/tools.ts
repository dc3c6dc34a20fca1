import * as z from 'zod';
import { check } from '../app/criteria/check';
import { preview } from '../app/criteria/preview';
import { briefOf, partOf, reportBrief } from '../app/findings/brief';
import { importFindings } from '../app/findings/import-findings';
import { gate } from '../app/gate/gate';
import { submitPlan, submitTestDesign } from '../app/review/submit';
import { lookupsOf } from '../app/workspace/lookups';
import { openTarget } from '../app/workspace/review-target';
import { Refusal } from '../core/base/refusal';
import { lookupText } from '../core/code/excerpts';
import { lookupInput, lookupTool } from '../core/code/lookup-tool';
import { schema as planSchema } from '../generated/plan';
import { schema as reportSchema } from '../generated/reviewer-report';
import { schema as testDesignSchema } from '../generated/test-design';
import { contract, exact, pageInput, pathInside, scopeInput, scopeOf, targetOf, textOf } from './inputs';
import { pageAt, paged, textPages } from './pages';
import { shortGate, shortImport, shortPreview } from './short-answers';
import { type Tool, tool } from './tool';

/** None of these may approve, triage, publish, or run a command that the repository supplies. */
export const tools: Readonly<Record<string, Tool>> = {
  preview: tool({
    title: 'Preview the review',
    description:
      'Shows the risk of a change, the rules that fire and the tests that it calls for. Call it before you write, with the files that you expect to touch, and read those rules.',
    records: false,
    input: {
      ...scopeInput,
      ...pageInput,
      files: z
        .array(z.string())
        .optional()
        .describe('Paths to try in place of the real change. They need not exist.'),
    },
    async call(workspace, given) {
      const scope = scopeOf(given);
      if (scope && given.files) throw new Refusal('usage', 'Give "files" or a scope, not both.');
      const files = given.files && (await Promise.all(given.files.map(path => pathInside(workspace, path))));
      const report = await preview(workspace, { scope, files, related: 'always' });
      return given.page ? paged(shortPreview(report), given.page) : report;
    },
  }),

  check: tool({
    title: 'Check the review rules',
    description:
      'Finds mistakes in skills, rule files, packs, cases and the Sluice config, but not in source code. Call it after you edit one.',
    records: false,
    input: {
      ...pageInput,
      paths: z.array(z.string()).optional().describe('Files or folders. The default is all.'),
    },
    async call(workspace, { paths = [], page }) {
      const inside = await Promise.all(paths.map(path => pathInside(workspace, path)));
      const report = await check(workspace.host, { directory: workspace.root, paths: inside });
      return page ? paged(report, page) : report;
    },
  }),

  brief: tool({
    title: 'Get the review brief',
    description:
      'Gives what a reviewer needs: the rules, the diff, the code that it can break, and the form of the report. Read every page of a part, submit its findings, then take the next part.',
    records: false,
    input: {
      ...scopeInput,
      ...pageInput,
      part: z.int().min(1).optional(),
      max_tokens: z.int().min(1).optional().describe('The most that a part may hold.'),
      full: z.boolean().optional().describe('Also files reviewed before.'),
    },
    async call(workspace, given, served) {
      const target = await targetOf(workspace, given);
      const brief = await briefOf(target, given.max_tokens, { full: given.full });
      const wanted = partOf(brief, given.part ?? 1);
      for (const id of served) if (!brief.parts.some(part => part.id === id)) served.delete(id);
      if (given.page) {
        const pages = textPages(wanted.prompt);
        const prompt = pageAt(pages, given.page);
        // Only who has had the whole part can answer for it, and its id is at its end.
        if (given.page === pages.length) served.add(wanted.id);
        const place = {
          part: given.part ?? 1,
          parts: brief.parts.length,
          page: given.page,
          pages: pages.length,
        };
        return { ...place, change_digest: target.start.change_digest, prompt };
      }
      served.add(wanted.id);
      const report = reportBrief(target, brief);
      return {
        ...report,
        parts: report.parts.map(part => (part.digest === wanted.digest ? part : { ...part, prompt: null })),
      };
    },
  }),

  [lookupTool.name]: tool({
    title: 'Look up code',
    description: lookupTool.description,
    records: false,
    input: { ...scopeInput, ...lookupInput },
    async call(workspace, given) {
      const path = given.path && (await pathInside(workspace, given.path));
      const target = await openTarget(workspace, { scope: scopeOf(given) });
      const result = await lookupsOf(target).answer({ ...given, path });
      return { text: lookupText(result), next_offset: result.next_offset };
    },
  }),

  submit_plan: tool({
    title: 'Submit a plan',
    description:
      'Records what you mean to change, even before any code exists. A plan can raise the risk and add checks, never the reverse. If the result has anything in waits_for, stop and give the user its next_step.',
    records: true,
    input: { ...scopeInput, plan: contract(planSchema, ['skills', 'verify', 'questions']) },
    call: async (workspace, given) => submitPlan(await targetOf(workspace, given), textOf(given.plan)),
  }),

  submit_findings: tool({
    title: 'Submit findings',
    description:
      'Records your review, in the form that the brief gives. Submitting again on the same code only adds findings: fix the code to clear one, and list it in fixed_findings if its own lines stay.',
    records: true,
    input: { ...scopeInput, ...pageInput, report: contract(reportSchema, ['snippet']) },
    async call(workspace, given, served) {
      // A report that names no part answers the one that was last fetched. After several, nobody knows which.
      const briefIds = served.size === 0 ? undefined : served.size === 1 ? [...served] : [];
      const text = textOf(reviewerKeysOf(given.report));
      const report = await importFindings(exact(workspace), { scope: scopeOf(given), text, briefIds });
      served.clear();
      return given.page ? shortImport(report) : report;
    },
  }),

  submit_test_design: tool({
    title: 'Submit a test design',
    description:
      'Records how the change is tested. Each test pattern that preview selects must have a test at its evidence level, or be skipped with a reason. It runs nothing, and is not evidence.',
    records: true,
    input: {
      ...scopeInput,
      design: contract(testDesignSchema, ['failure_artifacts', 'carried_unproven_scope', 'overclaim_risks']),
    },
    call: async (workspace, given) =>
      submitTestDesign(await targetOf(workspace, given), textOf(given.design)),
  }),

  gate_status: tool({
    title: 'Ask the gate',
    description:
      'Says whether the change may merge: allowed, blocked, unchecked or needs_approval, with each reason and next step. Call it before you say that the work is done. For needs_approval, stop and give the user the run id.',
    records: true,
    input: { ...scopeInput, ...pageInput },
    async call(workspace, given) {
      const report = await gate(exact(workspace), { scope: scopeOf(given) });
      return given.page ? paged(shortGate(report), given.page) : report;
    },
  }),
};

/** With another format's keys a report would be read as a scanner's, whose word counts for more. */
function reviewerKeysOf(report: Record<string, unknown>): object {
  const keys = Object.keys(reportSchema.properties ?? {});
  return {
    reviewer: null,
    ...Object.fromEntries(Object.entries(report).filter(([key]) => keys.includes(key))),
  };
}

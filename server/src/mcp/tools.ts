import * as z from 'zod';
import { check } from '../app/criteria/check';
import { preview } from '../app/criteria/preview';
import { briefOf, partOf, reportBrief } from '../app/findings/brief';
import { importFindings } from '../app/findings/import-findings';
import { gate } from '../app/gate/gate';
import { submitPlan, submitTestDesign } from '../app/review/submit';
import { Refusal } from '../core/base/refusal';
import { schema as planSchema } from '../generated/plan';
import { schema as reportSchema } from '../generated/reviewer-report';
import { schema as testDesignSchema } from '../generated/test-design';
import { contract, exact, pathInside, scopeInput, scopeOf, targetOf, textOf } from './inputs';
import { type Tool, tool } from './tool';

/** None of these may approve, triage, publish, or run a command that the repository supplies. */
export const tools: Readonly<Record<string, Tool>> = {
  preview: tool({
    title: 'Preview the review',
    description:
      'Shows the risk level of a change, which review rules fire for it and why, and which tests it calls for. Call it before you write, with the files that you expect to touch, and read the rules that fire.',
    records: false,
    input: {
      ...scopeInput,
      files: z
        .array(z.string())
        .optional()
        .describe("In place of the real change: paths from the repository's root, which need not exist yet."),
    },
    async call(workspace, given) {
      const scope = scopeOf(given);
      if (scope && given.files) throw new Refusal('usage', 'Give "files" or a scope, not both.');
      const files = given.files && (await Promise.all(given.files.map(path => pathInside(workspace, path))));
      return preview(workspace, { scope, files, related: 'always' });
    },
  }),

  check: tool({
    title: 'Check the review rules',
    description:
      'Finds mistakes in skills, rule files, packs, cases and the Sluice config, each with its place and fix. Call it after you edit one. It changes no file, and does not check source code.',
    records: false,
    input: {
      paths: z
        .array(z.string())
        .optional()
        .describe("Files or folders, from the repository's root. The default is the whole repository."),
    },
    async call(workspace, { paths = [] }) {
      const inside = await Promise.all(paths.map(path => pathInside(workspace, path)));
      return check(workspace.host, { directory: workspace.root, paths: inside });
    },
  }),

  brief: tool({
    title: 'Get the review brief',
    description:
      'Gives what a reviewer needs: the rules that fire, the diff with secrets masked, and the form of the report. A large change has several parts, and only the one that you ask for has its prompt. Review each part, and give its id to submit_findings.',
    records: false,
    input: {
      ...scopeInput,
      part: z.int().min(1).optional().describe('Which part to give the prompt of. The default is 1.'),
      max_tokens: z
        .int()
        .min(1)
        .optional()
        .describe('The most that a part may hold. Lower it if results are cut, and keep it for every part.'),
    },
    async call(workspace, given, served) {
      const target = await targetOf(workspace, given);
      const brief = await briefOf(target, given.max_tokens);
      const wanted = partOf(brief, given.part ?? 1);
      for (const id of served) if (!brief.parts.some(part => part.id === id)) served.delete(id);
      served.add(wanted.id);
      const report = reportBrief(target, brief);
      return {
        ...report,
        parts: report.parts.map(part => (part.digest === wanted.digest ? part : { ...part, prompt: null })),
      };
    },
  }),

  submit_plan: tool({
    title: 'Submit a plan',
    description:
      'Records what you mean to change, even before any code exists. A plan can raise the risk and add checks, never the reverse. If the result has anything in waits_for, stop and give the user its next_step.',
    records: true,
    input: { ...scopeInput, plan: contract(planSchema) },
    call: async (workspace, given) => submitPlan(await targetOf(workspace, given), textOf(given.plan)),
  }),

  submit_findings: tool({
    title: 'Submit findings',
    description:
      "Records your review of the brief. The findings appear in the user's editor, and the result lists all that now stand. Say in unproven_scope what you could not judge. Submitting again on the same code only adds findings: fix the code to clear one, and list it in fixed_findings if its own lines stay.",
    records: true,
    input: { ...scopeInput, report: contract(reportSchema) },
    async call(workspace, given, served) {
      // A report that names no part answers the one that was last fetched. After several, nobody knows which.
      const briefIds = served.size === 0 ? undefined : served.size === 1 ? [...served] : [];
      const text = textOf(reviewerKeysOf(given.report));
      const report = await importFindings(exact(workspace), { scope: scopeOf(given), text, briefIds });
      served.clear();
      return report;
    },
  }),

  submit_test_design: tool({
    title: 'Submit a test design',
    description:
      'Records how the change is tested. Each test pattern that preview selects must have a test at its evidence level, or be skipped with a reason. It runs nothing, and is not evidence.',
    records: true,
    input: { ...scopeInput, design: contract(testDesignSchema) },
    call: async (workspace, given) =>
      submitTestDesign(await targetOf(workspace, given), textOf(given.design)),
  }),

  gate_status: tool({
    title: 'Ask the gate',
    description:
      'Says whether the change may merge: allowed, blocked, unchecked or needs_approval, with every reason, its next step, and what nobody proved. Call it before you say that the work is done. For needs_approval, stop and give the user the run id. It scans for secrets and records that, and runs no tests.',
    records: true,
    input: scopeInput,
    call: (workspace, given) => gate(exact(workspace), { scope: scopeOf(given) }),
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

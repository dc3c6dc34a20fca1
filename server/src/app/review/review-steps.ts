import { dismissedIn } from '../../core/findings/dismissals';
import { effectOf, isSevere } from '../../core/findings/effect';
import { evalStep } from '../../core/learning/evals';
import type { Progress } from '../../core/review/progress';
import { reviewerStep } from '../../core/review/reviews';
import { planApprovalStep } from '../../core/gate/required-checks';
import type { Step, StepResult } from '../../core/review/steps';
import type { ReportOrigin } from '../../core/runs/events';
import type { History } from '../../core/runs/history';
import { count } from '../../core/wording';
import { storeReport } from '../findings/store-report';
import { brokenFiles, criteriaErrors } from '../gate/criteria-check';
import { scanChange } from '../gate/secret-scan';
import { findApprovals } from '../gate/valid-approvals';
import { runEvalStep } from '../learning/run-evals';
import { readHistory } from '../runs/ledger';
import type { Subject } from '../runs/subject';
import type { Bench, CommandListener } from '../verify/bench';
import { type VerifyOptions, verifyStep } from '../verify/verify-step';
import { runMachineGate } from './gate-step';
import { readProgress } from './progress-of';
import { type ReviewerOptions, runReviewer } from './reviewer-step';

export interface StepSettings extends ReviewerOptions, VerifyOptions {
  /** Leaves out the machine gates and the reviewer. */
  readonly verifyOnly?: boolean | undefined;
  readonly onCommand?: CommandListener | undefined;
}

/** plan -> validate -> machine gates -> reviewer and verify, which do not depend on each other. */
export async function reviewSteps(subject: Subject, bench: Bench, settings: StepSettings): Promise<Step[]> {
  const [progress, history] = await Promise.all([readProgress(subject), readHistory(subject)]);
  const opening: Step[] = [
    { name: 'plan', needs: [], run: () => Promise.resolve(planStep(progress)) },
    { name: 'validate', needs: ['plan'], run: () => validateStep(subject, progress) },
  ];
  const verify = (needs: string[]): Step => ({
    name: 'verify',
    needs,
    run: redo => verifyStep(subject, bench, redo, settings),
  });
  if (settings.verifyOnly) return [...opening, verify(['validate'])];

  const machineGates: Step[] = [
    { name: 'secrets', needs: ['validate'], run: () => secretsStep(subject) },
    { name: 'check', needs: ['validate'], run: () => checkStep(subject) },
    ...progress.gates.map((gate): Step => ({
      name: gate.step,
      needs: ['validate'],
      async run(redo) {
        const { finished, config } = gate;
        const isFresh =
          !redo && finished?.status === 'completed' && !isOvertaken(finished, config.id, history);
        const fresh = isFresh ? finished : undefined;
        if (!fresh) settings.onCommand?.(gate.step);
        const { status, detail } = fresh ?? (await runMachineGate(subject, gate, bench, settings.signal));
        if (status === 'unchecked') return { status, detail };
        return {
          ...(await weighed(subject, { kind: 'gate', name: gate.config.id }, detail)),
          reused: fresh !== undefined,
        };
      },
    })),
  ];
  const gateNames = machineGates.map(({ name }) => name);
  const reviewer: Step = {
    name: reviewerStep,
    needs: gateNames,
    async run(redo) {
      const result = await runReviewer(subject, redo, settings);
      return result.status === 'passed'
        ? { ...result, ...(await weighed(subject, { kind: 'reviewer' }, result.detail)) }
        : result;
    },
  };
  const evals: Step[] = progress.evals?.cases.length
    ? [{ name: evalStep, needs: gateNames, run: redo => runEvalStep(subject, redo, settings) }]
    : [];
  return [...opening, ...machineGates, reviewer, ...evals, verify(gateNames)];
}

function planStep({ plan, selection, verified }: Progress): StepResult {
  const rules = selection.rules.filter(({ fires }) => fires).length;
  const detail = `${plan.submitted ? 'Submitted' : 'Derived'}: ${plan.riskLevel}, ${count(rules, 'rule')}, ${count(verified.length, 'check')}.`;
  return { status: 'passed', detail };
}

async function validateStep(subject: Subject, { plan }: Progress): Promise<StepResult> {
  if (plan.waitsFor.length > 0) {
    return {
      status: 'waiting',
      detail: `${plan.waitsFor.join(' ')} ${planApprovalStep((await readHistory(subject)).current?.id)}`,
    };
  }
  const broken = brokenFiles(subject.selection.criteria);
  if (broken.length > 0 && subject.changed.paths.some(path => !subject.selection.criteriaPaths.has(path))) {
    return { status: 'unchecked', detail: `The criteria in ${broken.join(', ')} do not load.` };
  }
  return {
    status: 'passed',
    detail: plan.submitted ? 'The plan may go ahead.' : "It runs only the criteria's own commands.",
  };
}

async function secretsStep(subject: Subject): Promise<StepResult> {
  const scan = await scanChange(subject);
  await storeReport(subject, scan);
  return weighed(
    subject,
    { kind: 'embedded' },
    `${count(scan.event.report.findings.length, 'secret')} in the added lines.`,
  );
}

async function checkStep(subject: Subject): Promise<StepResult> {
  const touched = subject.selection.criteriaPaths.size;
  if (touched === 0) return { status: 'skipped', detail: 'No criteria changed.' };
  const errors = await criteriaErrors(subject);
  return {
    status: errors.length > 0 ? 'failed' : 'passed',
    detail: `${count(errors.length, 'error')} in ${count(touched, 'criteria file')}.`,
  };
}

/** Whether a step's own findings block. A person may have dismissed them since it ran. */
async function weighed(
  subject: Subject,
  { kind, name }: { readonly kind: ReportOrigin['kind']; readonly name?: string },
  detail: string,
): Promise<StepResult> {
  const history = await readHistory(subject);
  const blockers = history.matching
    .flatMap(run => run.all('report_recorded'))
    .filter(({ origin }) => origin.kind === kind && (name ?? origin.name) === origin.name)
    .flatMap(({ report }) => report.findings.filter(finding => effectOf(finding).kind === 'blocks'));
  if (blockers.length === 0) return { status: 'passed', detail };
  const dismissed = dismissedIn(history, (await findApprovals(subject, history)).valid);
  const open = new Set(
    blockers.flatMap(({ fingerprint }) => (dismissed.has(fingerprint) ? [] : fingerprint)),
  );
  return open.size > 0
    ? { status: 'failed', detail: `${detail} ${open.size} blocking.` }
    : { status: 'passed', detail };
}

/** A result that came before a blocker on other bytes says nothing of that blocker. */
function isOvertaken(
  { order }: { readonly order: number },
  id: string,
  { related, matching }: History,
): boolean {
  return related
    .filter(run => !matching.includes(run))
    .flatMap(run => run.all('report_recorded'))
    .some(later => later.order > order && later.origin.name === id && later.report.findings.some(isSevere));
}

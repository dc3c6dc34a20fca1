import type { ReviewRequest } from '../app/review/review';
import { listed } from '../core/base/wording';

type Listeners = Required<
  Pick<ReviewRequest, 'onSend' | 'onCommand' | 'onStart' | 'onFinish' | 'onStepStart' | 'onStep'>
>;

const tickSeconds = 15;

const stepNames: Readonly<Record<string, string>> = {
  secrets: 'the secret scan',
  check: 'the check of rule files',
  reviewer: 'the reviewer',
  eval: 'the evals',
  verify: 'the tests to be set up',
};

/** Tells what a review starts and, since a test suite or a model can be silent for minutes, what it still waits for. */
export function reportProgress(tell: (line: string) => void): { listeners: Listeners; stop: () => void } {
  const steps = new Set<string>();
  const checks = new Map<string, string>();
  let [ticks, due] = [0, 1];
  const timer = setInterval(() => {
    if (++ticks < due) return;
    // After 15, 30 and 60 seconds, then once a minute, so that a long wait does not fill a log.
    due += Math.min(due, 60 / tickSeconds);
    const names = [...steps].flatMap(step =>
      step === 'verify' && checks.size > 0 ? [...checks.values()] : (stepNames[step] ?? step),
    );
    tell(`Still waiting after ${ticks * tickSeconds} s for ${listed(names) || 'the change to be read'}`);
  }, tickSeconds * 1000);

  return {
    listeners: {
      onSend: tell,
      onCommand: name => tell(`Running ${name}`),
      onStart({ key, contract, command }) {
        checks.set(key, `${contract.id}: ${command}`);
        tell(`Running ${contract.id}: ${command}`);
      },
      onFinish: ({ key }) => checks.delete(key),
      onStepStart: step => steps.add(step),
      onStep({ step, status }) {
        steps.delete(step);
        if (step.startsWith('gate:')) tell(`${step}: ${status}`);
      },
    },
    stop: () => clearInterval(timer),
  };
}

/** `failed` found something that blocks, and `unchecked` could not look. */
type StepStatus = 'passed' | 'failed' | 'unchecked' | 'waiting' | 'skipped';

export interface StepResult {
  readonly status: StepStatus;
  readonly detail: string;
  /** The detail, less what the gate's reasons and next step say too. Absent where that is the same. */
  readonly summary?: string;
  /** The step that failed or waits, when this one was skipped for it. */
  readonly held_by?: string;
  /** An earlier result for the same input was still fresh. */
  readonly reused?: boolean;
}

export interface Step {
  readonly name: string;
  /** Steps that come earlier in the list. */
  readonly needs: readonly string[];
  /** Earlier steps that it waits for, and that do not hold it back when they fail. */
  readonly after?: readonly string[];
  /** `redo` asks it not to reuse an earlier result. */
  readonly run: (redo: boolean) => Promise<StepResult>;
}

export interface StepReport extends StepResult {
  readonly step: string;
}

export interface StepOptions {
  /** The step to redo, with all that depend on it. */
  readonly repair?: string;
  readonly onStart?: (step: string) => void;
  readonly onFinish?: (report: StepReport) => void;
}

/** Runs each step as soon as those that it needs are done. One that fails or waits holds back its dependents. */
export async function runSteps(
  steps: readonly Step[],
  { repair, onStart, onFinish }: StepOptions,
): Promise<StepReport[]> {
  const redone = new Set<string>();
  const started = new Map<string, Promise<{ report: StepReport; obstacle: string | undefined }>>();

  for (const { name, needs, after = [], run } of steps) {
    if (name === repair || needs.some(need => redone.has(need))) redone.add(name);
    const finish = Promise.all(needs.flatMap(need => started.get(need) ?? [])).then(async before => {
      await Promise.all(after.flatMap(earlier => started.get(earlier) ?? []));
      const inherited = before.find(({ obstacle }) => obstacle !== undefined)?.obstacle;
      if (inherited === undefined) onStart?.(name);
      const result: StepResult =
        inherited === undefined
          ? await run(redone.has(name))
          : { status: 'skipped', detail: `Held back by ${inherited}.`, held_by: inherited };
      const report = { step: name, ...result };
      onFinish?.(report);
      return {
        report,
        obstacle: inherited ?? (result.status === 'failed' || result.status === 'waiting' ? name : undefined),
      };
    });
    started.set(name, finish);
  }

  // Every step must have stopped before an error is passed on, or one might outlive the worktree that it runs in.
  await Promise.allSettled(started.values());
  return (await Promise.all(started.values())).map(({ report }) => ({
    ...report,
    reused: report.reused ?? false,
  }));
}

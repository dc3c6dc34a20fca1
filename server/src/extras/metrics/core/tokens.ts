import { byCodeUnit, groupBy } from '../../../core/base/collections';
import type { Run } from '../../../core/runs/run';

export interface ModelTokens {
  /** Null for a reviewer that names none. */
  readonly model: string | null;
  /** The prompts sent. A retry is part of its prompt. */
  readonly calls: number;
  /** Those that said what they used. The totals cover only these, and are null with none. */
  readonly sample_size: number;
  readonly input: number | null;
  readonly output: number | null;
}

export function tokensByModel(runs: readonly Run[]): ModelTokens[] {
  const calls = runs
    .flatMap(run => run.all('step_finished'))
    .filter(step => step.prompt_digest ?? step.tokens);
  return [...groupBy(calls, ({ model }) => model ?? null)]
    .map(([model, steps]) => {
      const total = (side: 'input' | 'output'): number | null => {
        const known = steps.flatMap(({ tokens }) => tokens?.[side] ?? []);
        return known.length > 0 ? known.reduce((sum, amount) => sum + amount) : null;
      };
      const measured = steps.filter(({ tokens }) => (tokens?.input ?? tokens?.output) !== undefined);
      return {
        model,
        calls: steps.length,
        sample_size: measured.length,
        input: total('input'),
        output: total('output'),
      };
    })
    .sort((left, right) => right.calls - left.calls || byCodeUnit(left.model ?? '', right.model ?? ''));
}

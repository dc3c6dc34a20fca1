import type { Learning } from '../../app/workspace/host';
import { evalOutcome } from './app/eval-results';
import { lessonsFor } from './app/known-lessons';

export const learning: Learning = {
  lessons: lessonsFor,
  evals: evalOutcome,
  runEvals: async (...args) => (await import('./app/run-evals')).runEvalStep(...args),
  starterEvals: async () => (await import('./core/starter-evals')).starterEvals,
};

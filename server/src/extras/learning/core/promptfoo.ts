import type { Expectation } from '../../../core/model/criteria';

export interface ExportedCase {
  readonly path: string;
  readonly verdict: Expectation['verdict'];
  readonly prompt: string;
}

const failing = '(^|\\n)[ \\t>#*_`-]*RESULT:[\\s*_`]*FAIL|"priority"\\s*:\\s*"(P0|P1|blocker)"';
const answered = 'RESULT:[\\s*_`]*PASS|"findings"\\s*:';

/** A promptfoo config that sends the finished prompts and grades their verdicts. It names no provider. */
export function promptfooConfig(cases: readonly ExportedCase[]): object {
  return {
    description: 'Eval cases exported by Sluice',
    prompts: ['{{ brief.text }}'],
    tests: cases.map(({ path, verdict, prompt }) => ({
      description: path,
      // promptfoo renders a variable that is a string as a template, and a diff can hold "{{".
      vars: { brief: { text: prompt } },
      assert:
        verdict === 'fail'
          ? [{ type: 'regex', value: failing }]
          : [
              { type: 'regex', value: answered },
              { type: 'not-regex', value: failing },
            ],
    })),
  };
}

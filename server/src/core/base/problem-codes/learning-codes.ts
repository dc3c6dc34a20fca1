import type { CodeInfo } from './codes';

/** Problems in precedents, judgments and eval cases. The logs are prose, so they always load. */
export const learningCodes = {
  'precedent-without-id': {
    severity: 'warning',
    summary: 'A precedent has no id that a finding could cite.',
  },
  'precedent-repeated': { severity: 'warning', summary: 'Two precedents have one id.' },
  'precedent-undecided': { severity: 'warning', summary: 'A precedent states no decision.' },
  'precedent-date': { severity: 'warning', summary: "A precedent's date is not YYYY-MM-DD." },
  'markup-unclosed': { severity: 'warning', summary: 'A comment or code fence hides the rest of a log.' },
  'judgments-rewritten': { severity: 'warning', summary: 'A committed judgment was edited or removed.' },
  'eval-case-invalid': { severity: 'error', summary: 'An eval case is not a diff that can be graded.' },
} satisfies Record<string, CodeInfo>;

import type { CodeInfo } from './codes';

/** Problems in case contracts. */
export const caseCodes = {
  'raw-secret-detected': { severity: 'error', summary: 'A case holds a credential or an e-mail address.' },
  'conflicting-exit-code-assertion': {
    severity: 'error',
    summary: 'A command expects two different exit codes.',
  },
  'unsupported-assertion-operator': {
    severity: 'error',
    summary: "An operator does not apply to the assertion's type.",
  },
  'invalid-assertion-expected': {
    severity: 'error',
    summary: "An expected value does not suit the assertion's type.",
  },
  'invalid-assertion-regex': {
    severity: 'error',
    summary: 'A pattern is malformed, or cannot be matched in linear time.',
  },
  'unsafe-command-pattern': {
    severity: 'warning',
    summary: 'A command looks destructive, so it will not be run.',
  },
} satisfies Record<string, CodeInfo>;

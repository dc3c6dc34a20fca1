import { approvalCodes } from './approval-codes';
import { caseCodes } from './case-codes';
import { hostCodes } from './host-codes';
import { learningCodes } from './learning-codes';

const documentCodes = {
  'unreadable-file': { severity: 'error', summary: 'The file cannot be read as UTF-8 text.' },
  'limit-exceeded': { severity: 'error', summary: 'The file is past a limit on size, nesting or aliases.' },
  'json-syntax': { severity: 'error', summary: 'The file is not valid JSON with comments.' },
  'duplicate-key': { severity: 'error', summary: 'An object sets one key twice.' },
  'unknown-key': { severity: 'error', summary: 'The format has no such key.' },
  'missing-key': { severity: 'error', summary: 'A required key is absent.' },
  'wrong-type': { severity: 'error', summary: 'A value is of the wrong type.' },
  'invalid-value': { severity: 'error', summary: 'A value is not one that the key allows.' },
} satisfies Record<string, CodeInfo>;

const globCodes = {
  'glob-invalid': { severity: 'error', summary: 'A glob is blank, unbalanced or too costly to match.' },
  'glob-negated': { severity: 'error', summary: 'A glob starts with `!`, which does not exclude here.' },
  'glob-never-matches': { severity: 'warning', summary: 'No repository path can have this shape.' },
  'glob-single-brace': { severity: 'warning', summary: 'Braces with one item are matched literally.' },
  'glob-partial-globstar': { severity: 'warning', summary: '`**` inside a name does not cross folders.' },
  'glob-comma': { severity: 'warning', summary: 'A comma does not separate globs here.' },
  'glob-bracket-folder': {
    severity: 'warning',
    summary: 'A folder such as `[id]` is read as a character class.',
  },
  'glob-matches-nothing': { severity: 'info', summary: 'No file in the repository matches the glob.' },
} satisfies Record<string, CodeInfo>;

const packCodes = {
  'duplicate-id': { severity: 'error', summary: 'Two entries have one id.' },
  'unknown-pattern': {
    severity: 'error',
    summary: 'A class or fallback names a pattern that is not defined.',
  },
  'min-above-max': { severity: 'error', summary: 'The selection asks for more patterns than it allows.' },
  'required-cannot-fit': {
    severity: 'warning',
    summary: 'A class requires more patterns than `max` allows.',
  },
  'pattern-contradiction': { severity: 'warning', summary: 'A class both wants a pattern and rules it out.' },
  'pack-superseded': { severity: 'warning', summary: 'Another pack has the same id and a higher version.' },
  'risk-rule-shadowed': {
    severity: 'warning',
    summary: 'Another rule always decides the level of these paths.',
  },
  'perspective-deleted': {
    severity: 'warning',
    summary: 'A committed perspective was deleted, not retired.',
  },
  'version-not-raised': {
    severity: 'warning',
    summary: 'The pack was edited but keeps its committed version.',
  },
  'unknown-code': { severity: 'warning', summary: 'The config adjusts a problem code that does not exist.' },
} satisfies Record<string, CodeInfo>;

/** Codes are public: users name them in config, so one is never renamed or reused. */
export const problemCodes = {
  ...documentCodes,
  ...globCodes,
  ...packCodes,
  ...hostCodes,
  ...approvalCodes,
  ...caseCodes,
  ...learningCodes,
};

export type ProblemCode = keyof typeof problemCodes;

export type Severity = 'error' | 'warning' | 'info';

export interface CodeInfo {
  /** The usual severity. An error means that the host will not load the file as written. */
  readonly severity: Severity;
  readonly summary: string;
}

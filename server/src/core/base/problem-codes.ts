export type Severity = 'error' | 'warning' | 'info';

interface CodeInfo {
  /** The usual severity. An error means that the host will not load the file as written. */
  readonly severity: Severity;
  readonly summary: string;
}

const error = (summary: string): CodeInfo => ({ severity: 'error', summary });
const warning = (summary: string): CodeInfo => ({ severity: 'warning', summary });
const info = (summary: string): CodeInfo => ({ severity: 'info', summary });

/** Codes are public: users name them in config, so one is never renamed or reused. */
export const problemCodes = {
  // Problems in any file.
  'unreadable-file': error('The file cannot be read as UTF-8 text.'),
  'limit-exceeded': error('The file is past a limit on size, nesting or aliases.'),
  'json-syntax': error('The file is not valid JSON with comments.'),
  'duplicate-key': error('An object sets one key twice.'),
  'unknown-key': error('The format has no such key.'),
  'missing-key': error('A required key is absent.'),
  'wrong-type': error('A value is of the wrong type.'),
  'invalid-value': error('A value is not one that the key allows.'),

  // Problems in globs.
  'glob-invalid': error('A glob is blank, unbalanced or too costly to match.'),
  'glob-negated': error('A glob starts with `!`, which does not exclude here.'),
  'glob-never-matches': warning('No repository path can have this shape.'),
  'glob-single-brace': warning('Braces with one item are matched literally.'),
  'glob-partial-globstar': warning('`**` inside a name does not cross folders.'),
  'glob-comma': warning('A comma does not separate globs here.'),
  'glob-bracket-folder': warning('A folder such as `[id]` is read as a character class.'),
  'glob-curly-quotes': warning('Curly quotes around a glob are matched as part of the name.'),
  'glob-matches-nothing': info('No file in the repository matches the glob.'),

  // Problems in packs and the config.
  'pattern-invalid': error('A line pattern is not RE2, or is too large.'),
  'pattern-never-matches': warning('A line pattern asks for what no line holds.'),
  'pattern-matches-all': warning('A line pattern matches every line.'),
  'duplicate-id': error('Two entries have one id.'),
  'unknown-pattern': error('A class or fallback names a pattern that is not defined.'),
  'min-above-max': error('The selection asks for more patterns than it allows.'),
  'required-cannot-fit': warning('A class requires more patterns than `max` allows.'),
  'pattern-contradiction': warning('A class both wants a pattern and rules it out.'),
  'pack-superseded': warning('Another pack has the same id and a higher version.'),
  'risk-rule-shadowed': warning('Another rule always decides the level of these paths.'),
  'perspective-deleted': warning('A committed perspective was deleted, not retired.'),
  'version-not-raised': warning('The pack was edited but keeps its committed version.'),
  'unknown-code': warning('The config adjusts a problem code that does not exist.'),

  // Problems in skills and in other hosts' rule files.
  'yaml-syntax': error('The file or its frontmatter is not valid YAML.'),
  'yaml-needs-quotes': error('YAML reads part of an unquoted value as syntax.'),
  'text-cut-by-comment': warning('` #` starts a comment and cuts the text short.'),
  'byte-order-mark': warning('A byte order mark comes before the frontmatter.'),
  'frontmatter-missing': error('The host needs frontmatter, and there is none.'),
  'frontmatter-misplaced': error('The frontmatter does not start on line 1.'),
  'frontmatter-unclosed': error('No `---` line ends the frontmatter.'),
  'frontmatter-language': error('The frontmatter is marked as code, not YAML.'),
  'text-too-long': warning('A text is longer than its host allows.'),
  'skill-name-format': warning('A skill name breaks the Agent Skills rules.'),
  'skill-name-mismatch': warning('A skill is not named after its folder.'),
  'phase-overridden': warning('River takes the phase from the category instead.'),
  'globs-ignored': warning('Another key decides when the rule applies.'),
  'import-missing': warning('A rule imports a file that does not exist.'),
  'import-skipped': info('An imported file is not sent to reviewers.'),
  'link-broken': warning('A link or a submodule in the place of rules leads to none that can be read.'),
  'copilot-anchoring': warning('VS Code and GitHub match this glob differently.'),
  'risk-field-not-portable': warning('Only Sluice accepts `riskLevel` and `rule` at the top level.'),
  'cliff-without-check': warning('A Cliff skill has neither a blocking verify command nor a stop condition.'),

  // Problems in the list of approvers' keys.
  'signer-malformed': error('A line is not a name, options and an SSH public key.'),
  'signer-wildcard': error('A signer is a pattern, so its key could sign as anyone.'),
  'signer-other-namespace': warning('A key is limited to uses other than approval.'),
  'signers-empty': warning('Nobody is listed, so nobody can sign an approval.'),

  // Problems in gitleaks' files.
  'toml-syntax': error('The file is not valid TOML.'),
  'allowlist-skipped': warning('An allowlist or a fingerprint is malformed, so it excuses nothing.'),
  'allowlist-not-followed': info('Sluice does not follow `extend.path` to another config.'),

  // Problems in case contracts.
  'raw-secret-detected': error('A case holds a credential or an e-mail address.'),
  'conflicting-exit-code-assertion': error('A command expects two different exit codes.'),
  'unsupported-assertion-operator': error("An operator does not apply to the assertion's type."),
  'invalid-assertion-expected': error("An expected value does not suit the assertion's type."),
  'invalid-assertion-regex': error('A pattern is malformed, or cannot be matched in linear time.'),
  'unsafe-command-pattern': warning('A command looks destructive, so it will not be run.'),

  // Problems in precedents, judgments and eval cases. The logs are prose, so they always load.
  'precedent-without-id': warning('A precedent has no id that a finding could cite.'),
  'precedent-repeated': warning('Two precedents have one id.'),
  'precedent-undecided': warning('A precedent states no decision.'),
  'precedent-date': warning("A precedent's date is not YYYY-MM-DD."),
  'markup-unclosed': warning('A comment or code fence hides the rest of a log.'),
  'judgments-rewritten': warning('A committed judgment was edited or removed.'),
  'eval-case-invalid': error('An eval case is not a diff that can be graded.'),
};

export type ProblemCode = keyof typeof problemCodes;

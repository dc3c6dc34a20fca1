import { Lines } from '../../base/lines';
import { limits } from '../../base/limits';
import { startOfFile } from '../../base/span';
import { problem } from '../../documents/problems';
import type { IgnoredSecret } from '../../model/allowlist';
import type { ParsedFile, Source } from '../../model/criteria';
import type { Problem } from '../../model/problem';
import type { CriteriaFormat } from '../criteria-format';

const fingerprint =
  /^(?:(?<commit>[\da-f]{40}|[\da-f]{64}):)?(?<path>[^:]+):(?<rule>[^:]+):(?<line>\d{1,9})$/;

function read({ text }: Source): ParsedFile {
  const lines = new Lines(text);
  if (lines.count > limits.entries)
    return { problems: [problem('limit-exceeded', startOfFile, 'This file has over 100,000 lines.')] };
  const ignoredSecrets: IgnoredSecret[] = [];
  const problems: Problem[] = [];
  for (let number = 1; number <= lines.count; number++) {
    const span = lines.spanOfLine(number);
    const entry = text.slice(span.start, span.end).trim();
    const { commit, path, rule = '', line } = fingerprint.exec(entry)?.groups ?? {};
    if (entry === '' || entry.startsWith('#')) continue;
    if (path !== undefined)
      ignoredSecrets.push({ commit, path: path.replaceAll('\\', '/'), rule, line: Number(line) });
    else
      problems.push(
        problem(
          'allowlist-skipped',
          span,
          'This ignores nothing. Write a fingerprint, as FILE:RULE:LINE or COMMIT:FILE:RULE:LINE. Paths go in .gitleaks.toml.',
        ),
      );
  }
  return { problems, ignoredSecrets };
}

export const gitleaksIgnoreFormat: CriteriaFormat = {
  kind: 'gitleaks_ignore',
  locations: ['.gitleaksignore'],
  endings: ['**/.gitleaksignore'],
  read,
};

import type { Annotation } from '../../model/finding';

const commands = { error: 'error', warning: 'warning', info: 'notice' } as const;

/** GitHub Actions workflow commands, one a line. A suppressed annotation is a notice that says why. */
export function toGithubAnnotations(annotations: readonly Annotation[]): string {
  return annotations.map(annotation => `${toCommand(annotation)}\n`).join('');
}

function toCommand({ source, ruleId, level, message, file, region, suppression }: Annotation): string {
  // GitHub takes columns only for a range within one line.
  const columns = region?.line === region?.end_line ? region : undefined;
  const properties = Object.entries({
    file,
    line: region?.line,
    endLine: region?.end_line,
    col: columns?.column,
    endColumn: columns?.end_column,
    title: ruleId === undefined ? source : `${source} (${ruleId})`,
  })
    .flatMap(([key, value]) => (value === undefined ? [] : `${key}=${escapeProperty(String(value))}`))
    .join(',');
  return suppression === undefined
    ? `::${commands[level]} ${properties}::${escapeData(message)}`
    : `::notice ${properties}::${escapeData(`${message}\nSuppressed: ${suppression}`)}`;
}

/** The log viewer obeys terminal escapes, and the runner has no way to quote them, so they are replaced. */
function escapeData(text: string): string {
  return text.replace(/[%\r\n]/g, encodeURIComponent).replace(/(?!\t)\p{Cc}/gu, '\uFFFD');
}

function escapeProperty(text: string): string {
  return escapeData(text).replace(/[:,]/g, encodeURIComponent);
}

import { type SplitCommand, splitCommand } from '../base/commands';
import type { NamedReports, TestReportKind } from '../model/test-report';

/** Each stands for a path in a folder that is made for one call, outside the repository. */
export type Placeholder = TestReportKind | 'scratch';

const placeholder = /\{(junit|coverage|scratch)\}/g;
/** Some runners take a report's path only from the environment. Any other variable still needs a script. */
const leadingVariable = /^\s*([A-Za-z_]\w*)=(\{(?:junit|coverage|scratch)\}[\w./-]*)\s+/;

/** One start of a program. A check may take several, and their reports are merged. */
export interface Call {
  readonly argv: readonly string[];
  readonly env: Readonly<Record<string, string>>;
}

export type TestCommand = SplitCommand & Pick<Call, 'env'>;

export function splitTestCommand(command: string): TestCommand {
  const [whole, name = '', value = ''] = leadingVariable.exec(command) ?? [];
  if (whole === undefined) return { ...splitCommand(command), env: {} };
  const rest = splitTestCommand(command.slice(whole.length));
  return { ...rest, env: { [name]: value, ...rest.env } };
}

/** The reports that a command promises. Null stands for its placeholder's path. */
export type Reports = Readonly<Partial<Record<TestReportKind, string | null>>>;

export function reportsOf(command: string, named: NamedReports = {}): Reports {
  const placeOf = (kind: TestReportKind): string | null | undefined =>
    command.includes(`{${kind}}`) ? null : named[kind];
  return { junit: placeOf('junit'), coverage: placeOf('coverage') };
}

export function withPaths({ argv, env }: Call, paths: Readonly<Record<Placeholder, string>>): Call {
  const fill = (text: string): string => text.replace(placeholder, (_, name: Placeholder) => paths[name]);
  return {
    argv: argv.map(fill),
    env: Object.fromEntries(Object.entries(env).map(([name, value]) => [name, fill(value)])),
  };
}

import { type SarifComponent, type SarifRule, validate } from '../../../generated/sarif-component';
import type { SarifResult, SarifRun } from '../../../generated/sarif-log';
import type { ReportedFinding } from '../../model/report';
import { brokenContract, conform } from '../report-format';

type Level = NonNullable<SarifResult['level']>;
type Described = Pick<ReportedFinding, 'ruleId' | 'message' | 'helpUrl'> & { readonly level: Level };

interface RuleDescriptor {
  readonly component: SarifComponent;
  readonly rule: SarifRule | undefined;
}

/** The rules of one run, which fill in what a result leaves out. */
export class SarifRules {
  readonly #driver: SarifComponent;
  readonly #extensions: readonly SarifComponent[];
  readonly #byId: ReadonlyMap<string, RuleDescriptor>;
  readonly #overrides: ReadonlyMap<string | undefined, Level | undefined>;

  constructor({ tool, invocations = [] }: SarifRun, at: string) {
    this.#driver = conform(validate, tool.driver, `${at}.tool.driver`);
    this.#extensions = (tool.extensions ?? []).map((extension, index) =>
      conform(validate, extension, `${at}.tool.extensions[${index}]`),
    );
    this.#byId = new Map(
      [...this.#extensions, this.#driver].flatMap(component =>
        (component.rules ?? []).map(rule => [rule.id, { component, rule }] as const),
      ),
    );
    this.#overrides = new Map(
      invocations
        .flatMap(({ ruleConfigurationOverrides = [] }) => ruleConfigurationOverrides)
        .map(({ descriptor: { id, index = -1 }, configuration }) => [
          id ?? this.#driver.rules?.[index]?.id,
          configuration.level,
        ]),
    );
  }

  get toolName(): string {
    return this.#driver.name;
  }

  describe(result: SarifResult, at: string): Described {
    const { component, rule } = this.#definitionOf(result);
    const ruleId = result.ruleId ?? result.rule?.id ?? rule?.id;
    const { text, id = '', arguments: values } = result.message;
    const template = text ?? (rule?.messageStrings?.[id] ?? component.globalMessageStrings?.[id])?.text;
    if (template === undefined)
      throw brokenContract(`${at}.message needs text, or the id of a message string`);

    const overridden = ruleId === undefined ? undefined : this.#overrides.get(ruleId);
    const usual = overridden ?? rule?.defaultConfiguration?.level ?? 'warning';
    return {
      ruleId,
      level: result.level ?? ((result.kind ?? 'fail') === 'fail' ? usual : 'none'),
      message: values ? fillIn(template, values) : template,
      helpUrl: rule?.helpUri,
    };
  }

  #definitionOf({ ruleId, ruleIndex, rule: reference }: SarifResult): RuleDescriptor {
    const { index = -1, name } = reference?.toolComponent ?? {};
    const component =
      this.#extensions[index] ?? this.#extensions.find(other => other.name === name) ?? this.#driver;
    const rule = component.rules?.[reference?.index ?? ruleIndex ?? -1];
    if (rule) return { component, rule };
    // A result may name a sub-rule, such as "CA5350/md5", of a rule that is described only as a whole.
    const id = ruleId ?? reference?.id ?? '';
    return (
      this.#byId.get(id) ??
      this.#byId.get(id.slice(0, id.lastIndexOf('/') + 1).slice(0, -1)) ?? { component, rule }
    );
  }
}

/** Replaces `{0}` and its like. A doubled brace is a literal one. */
function fillIn(template: string, values: readonly string[]): string {
  return template.replace(/\{\{|\}\}|\{(\d+)\}/g, (token, index: string | undefined) =>
    index === undefined ? token.charAt(0) : (values[Number(index)] ?? token),
  );
}

import type { Message } from 'vscode-languageserver/node';
import { secretScanName } from '../../core/secrets/secret';
import { translateMarkdown, translatePage } from './markup';
import { builtin, findingDiagnostic, known, own, riskReason, translator } from './own-text';

// Text is translated as it leaves, so all that is stored, signed, compared or sent to a model is English.

type Fields = Readonly<Record<string, unknown>>;
/** `owner` is the object that has the field. */
type Translate = (text: string, owner: Fields) => string;

const ofEntry: Translate = (text, { id }) => builtin(id, text);

/** On a page, a file's risk is given in a team's words or in Sluice's. */
const ofEntryOrRisk = (id: string, text: string): string => riskReason(builtin(id, text));

const message: Translate = (text, { source, fingerprint, range }) => {
  if (source === secretScanName) return own(text);
  if (fingerprint !== undefined) return text;
  return range === undefined || source === 'sluice' ? own(text) : findingDiagnostic(text);
};

const markdown = (text: string): string => translateMarkdown(text, translator, builtin);
const each = (translate: Translate, names: string): [string, Translate][] =>
  names.split(/\s+/).map(name => [name, translate]);

/** By a field's name, or by "parent.name". A list counts as its items. Any other field is sent as it is. */
const translated = new Map<string, Translate>([
  ...each(
    own,
    `next_step next_steps reasons unproven_scope not_proved effect_reason placement_reason note notes damage dropped_tests
     unread unread_reports unfinished covers_nothing related_unchecked no_eval_case checks.fix steps.detail
     timeline.summary result.evidence summary.evidence messages.text writes.error
     rules.reason near_misses.reason classes.reason matches.reason fired.reason why hidden.reason excluded.reason unreadable.reason
     question.prompt question.complaint command.title params.label`,
  ),
  ...each(ofEntry, 'name fired.rule focus proves does_not_prove'),
  ...each(riskReason, 'risk.reason risks.reason cliff_files.reason'),
  ...each(markdown, 'contents.value documentation.value'),
  ...each(known, 'suppression question.example'),
  // A choice may be one of the team's files, or a piece of its code.
  ...each(
    (text, { value, detail }) => (text === value || detail === value ? text : own(text)),
    'choices.label choices.detail',
  ),
  // Of a quick fix, and of a page.
  ...each(own, 'result.title page.title'),
  ['message', message],
  ['html', text => translatePage(text, own, ofEntryOrRisk)],
]);

/** What these hold is shown or used exactly as it will be sent, signed or written. */
const exact = new Set(['payload', 'proposal', 'parts', 'receipt', 'edit', 'arguments', 'comparison']);

function translateFields(owner: Fields, parent: string): Fields {
  const translateValue = (value: unknown, name: string): unknown => {
    if (typeof value === 'string') {
      const translate = translated.get(`${parent}.${name}`) ?? translated.get(name);
      return translate ? translate(value, owner) : value;
    }
    if (typeof value !== 'object' || value === null || exact.has(name)) return value;
    if (Array.isArray(value)) return value.map(item => translateValue(item, name));
    if (name === 'labelDetails') return completionDetails(value, owner);
    // A check's result has the title that the team gave it.
    return translateFields(value as Fields, parent === 'verifications' ? parent : name);
  };
  return Object.fromEntries(
    Object.entries(owner).map(([name, value]) => [name, translateValue(value, name)]),
  );
}

/** Beside an id stands its entry's name. */
function completionDetails(
  { description = '' }: { description?: string },
  { label, documentation }: Fields,
): Fields {
  const isEntry = JSON.stringify(documentation ?? '').includes(`"\`${String(label)}\``);
  const name = description.replace(/^Override: /, '');
  if (!isEntry) return { description: own(description) };
  return {
    description: name === description ? builtin(label, name) : own(`Override: ${builtin(label, name)}`),
  };
}

/** A copy of a message for the client, with Sluice's own text in Japanese. */
export function inJapanese(outgoing: Message): Message {
  // The log is for reports of faults, and a prompt is for a model.
  const isForOthers =
    'method' in outgoing && /^(window\/logMessage|sluice\/complete)$/.test(String(outgoing.method));
  return isForOthers ? outgoing : (translateFields({ ...outgoing }, '') as unknown as Message);
}

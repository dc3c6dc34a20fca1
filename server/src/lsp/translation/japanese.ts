import type { Message } from 'vscode-languageserver/node';
import catalogue from '../../../l10n/ja.json';
import { remember } from '../../core/base/collections';
import { builtinSources } from '../../core/formats/packs/builtin';
import { secretScanName } from '../../core/secrets/secret';
import { translateMarkdown, translatePage } from './markup';
import { Translator } from './translator';

// Text is translated as it leaves, so all that is stored, signed, compared or sent to a model is English.

type Fields = Readonly<Record<string, unknown>>;
/** `owner` is the object that has the field. */
type Translate = (text: string, owner: Fields) => string;

/** The texts of each built-in entry, by its id. They are Sluice's even where a team's entry inherits them. */
const builtinTexts = new Map<unknown, unknown[]>();
/** A risk rule shows without its id. */
const riskReasons = new Set<string>();
const builtinNames = new Map<string, string>();
for (const entry of builtinSources.flatMap(({ text }) => Object.values(JSON.parse(text) as Fields).flat())) {
  const { id, name, reason } = entry as { id?: string; name?: string; reason?: string };
  if (reason !== undefined) riskReasons.add(reason);
  if (id === undefined) continue;
  remember(builtinTexts, id, () => []).push(...Object.values(entry as Fields).flat());
  if (name !== undefined && !builtinNames.has(id)) builtinNames.set(id, name);
}

const translator = new Translator(catalogue, builtinNames);
const known = (text: string): string => translator.known(text);
const builtin = (id: unknown, text: string): string =>
  builtinTexts.get(id)?.includes(text) || riskReasons.has(text) ? known(text) : text;
const ofEntry: Translate = (text, { id }) => builtin(id, text);

const sentence = (english: string): string => translator.text(english);

/** A team's risk rule gives its own reason. */
const riskReason = (reason: string): string =>
  /^(It (matches|decides how|is exempt from)|The rule \S+ is|No rule (of|states)|\S+ imports it,) /.test(
    reason,
  )
    ? sentence(reason)
    : builtin(undefined, reason);

/** Sluice's own words in a place where a template must expect someone else's. Each matches just those. */
const amidOthers: readonly (readonly [RegExp, (english: string) => string])[] = [
  [/(?<=^P\d from .{1,2000} )Fix it and review again, .*/, sentence],
  [/(?<=^P\d from .{1,2000} \()[^()]*\.(?=\)$)/, sentence],
  [new RegExp(`(?<=^P\\d from ${secretScanName} at .{1,300}: )This looks like [ -~]*\\.`), sentence],
  [/(?<=^The risk is Cliff\. [^:]{1,300}: ).*/, riskReason],
  // The tags and the legend of a report.
  [/(?<=^P\d )[a-z ]+$|^[A-Z][a-z ]+(?=: \d+$)/, known],
];

function own(english: string): string {
  // Its lines are the gate's reasons, and each may end in a quotation.
  if (/^Run \w+ cannot be approved: .*\n/.test(english)) return english.split('\n').map(own).join('\n');
  if (!/^(P\d |The risk is)|: \d+$/.test(english)) return sentence(english);
  return sentence(amidOthers.reduce((all, [words, translate]) => all.replace(words, translate), english));
}

/** Only what Sluice puts around a finding's own words. */
function findingDiagnostic(text: string): string {
  return text
    .replace(/^In this file as a whole: .*/, own)
    .replace(/(?<=\n)A check found it .*/, line => translator.opening(line));
}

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
    `next_step next_steps reasons unproven_scope effect_reason placement_reason note notes damage dropped_tests
     unread unread_reports unfinished covers_nothing related_unchecked no_eval_case checks.fix steps.detail
     timeline.summary result.evidence summary.evidence messages.text writes.error
     rules.reason near_misses.reason classes.reason matches.reason fired.reason why hidden.reason excluded.reason unreadable.reason
     question.prompt question.complaint command.title params.label`,
  ),
  ...each(ofEntry, 'name fired.rule focus proves does_not_prove'),
  ...each(riskReason, 'risk.reason risks.reason'),
  ...each(markdown, 'contents.value documentation.value'),
  ...each(known, 'suppression question.example'),
  // A choice may be one of the team's files.
  ...each((text, { value }) => (text === value ? text : own(text)), 'choices.label choices.detail'),
  // Of a quick fix, and of a page.
  ...each(own, 'result.title page.title'),
  ['message', message],
  ['html', text => translatePage(text, own, builtin)],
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

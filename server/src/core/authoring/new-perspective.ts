import { Refusal } from '../base/refusal';
import { type TextEdit, applyEdits, lineEndOf } from '../base/span';
import { count } from '../base/wording';
import { addPropertyAfter, appendItem } from '../documents/json-edits';
import { contentSpan, itemsOf, propertyOf, stringsOf } from '../documents/tree';
import type { PathIndex } from '../globs/path-index';
import type { CriteriaFile } from '../model/criteria';
import { nextFreeId, visibleMentions } from './ids';
import {
  type Interview,
  type Question,
  type SelectedCode,
  globsOf,
  globsQuestion,
  mistakeIn,
  readDraft,
  requireDiscovered,
} from './interview';
import { escapeName } from './path-completion';

const newPack = {
  path: '.sluice/perspectives.json',
  text: `{
  "pack_id": "team-review",
  "version": "1.0.0",
  // Keeps the built-in perspectives and risk rules, and adds to them.
  "extends": "builtin",
  "perspectives": []
}
`,
};

const nameQuestion: Question = {
  key: 'name',
  prompt: 'What is the rule called?',
  example: 'Money handling',
};

const focusQuestion: Question = {
  key: 'focus',
  prompt: 'What should a reviewer check? Leave this empty to use the name.',
  example: 'Is every amount in whole cents?',
};

export const newPerspective: Interview = (answers, criteria, tree, from) => {
  const packs = criteria.files.filter(({ kind }) => kind === 'perspective_pack');
  const original = packs.length > 1 ? packs.find(({ path }) => path === answers.pack) : packs[0];
  if (!original && packs.length > 1) {
    const choices = packs.map(({ path }) => ({ value: path, label: path }));
    return { key: 'pack', prompt: 'Which pack does it belong in?', choices };
  }
  if (original?.loads === false)
    throw new Refusal('pack_does_not_load', `${original.path} has an error. Fix it, then add the rule.`);
  if (!original) requireDiscovered(newPack.path, criteria, tree);

  if (from && answers.trigger === undefined) return triggerQuestion(from);
  const name = answers.name?.trim();
  if (!name) return nameQuestion;
  const globs = globsOf(answers.globs);
  if (globs.length === 0) {
    // A program that gives a name and globs at once is asked nothing more.
    if (answers.focus === undefined) return focusQuestion;
    return from ? pathsQuestion(from, tree) : globsQuestion;
  }
  const check = (answers.focus ?? 'What should a reviewer ask of this change?').trim() || name;

  const pack = original ?? readDraft('perspective_pack', newPack);
  const id = nextFreeId('perspective-id', visibleMentions('perspective-id', { file: pack, criteria }));
  const fields = [
    `"id": ${JSON.stringify(id)}`,
    `"name": ${JSON.stringify(name)}`,
    `"llm_focus": [${JSON.stringify(check)}]`,
    `"trigger_paths": [${globs.map(glob => JSON.stringify(glob)).join(', ')}]`,
    ...(answers.trigger ? [`"trigger_lines": [${JSON.stringify(answers.trigger)}]`] : []),
  ];
  const text = applyEdits(pack.text, [insertion(pack, fields)]);
  const file = readDraft('perspective_pack', { path: pack.path, text });

  const entry = itemsOf(file.syntax?.root, 'perspectives').at(-1);
  const [focus] = stringsOf(entry, 'llm_focus');
  if (!entry || !focus) throw new Error(`The new perspective is missing from ${pack.path}.`);
  const inFocus = mistakeIn(file, focus.span, criteria, tree);
  if (inFocus !== undefined) return { ...focusQuestion, complaint: inFocus };
  const complaint = mistakeIn(file, entry.span, criteria, tree);
  return complaint === undefined
    ? { file, original, selection: contentSpan(text, focus) }
    : { ...globsQuestion, complaint };
};

function triggerQuestion({ triggers }: SelectedCode): Question {
  return {
    key: 'trigger',
    prompt: 'What must a changed line have, to fire it?',
    choices: [
      ...triggers.map(({ code, pattern }) => ({
        value: pattern,
        label: code.replace(/\($/, '(…)'),
        detail: pattern,
      })),
      { value: '', label: 'Anything', detail: 'Any change to the files fires it.' },
    ],
  };
}

/** The file, the folders above it, and every file of its type. */
function pathsQuestion({ path }: SelectedCode, tree: PathIndex): Question {
  // No escape keeps these from splitting a list, starting a brace or negating the glob.
  const names = path.split('/').map(name => escapeName(name).replace(/[{},\\]|^[! ]| $/g, '?'));
  const folders = names.slice(0, -1).map((_, above) => `${names.slice(0, -1 - above).join('/')}/**`);
  const ending = /[^/](\.\w+)$/.exec(path)?.[1];
  const globs = [names.join('/'), ...folders, ...(ending === undefined ? [] : [`**/*${ending}`])];
  return {
    key: 'globs',
    prompt: 'Which files fire it?',
    choices: globs.map(pattern => ({
      value: pattern,
      label: pattern,
      detail: count([...tree.matching({ pattern })].length, 'file'),
    })),
  };
}

/** Adds an entry in the pack's own indentation. */
function insertion({ text, syntax, path }: CriteriaFile, fields: readonly string[]): TextEdit {
  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const indented = (json: string): string => `\n${json}`.replaceAll('\n', `\n${unit}`);
  const entry = `{${indented(fields.join(',\n'))}\n}`;
  const root = syntax?.root;
  const list = propertyOf(root, 'perspectives')?.value;
  if (list?.kind !== 'array') {
    const last = root?.kind === 'object' ? root.properties.at(-1) : undefined;
    if (!last) throw new Error(`${path} loads, but has no keys.`);
    return addPropertyAfter(text, last, 'perspectives', `[${indented(entry)}\n]`);
  }
  if (list.items.length > 0) return appendItem(text, list, entry);

  // The entry goes below any comments in the empty list.
  const start = list.span.start + text.slice(list.span.start, list.span.end - 1).trimEnd().length;
  const lines = `${indented(entry)}\n`.replaceAll('\n', lineEndOf(text) + unit);
  return { span: { start, end: list.span.end - 1 }, text: lines };
}

import { problem, replacement } from '../../documents/problems';
import { contentSpan, fieldOf, isString } from '../../documents/tree';
import type { Source } from '../../model/criteria';
import type { Problem } from '../../model/problem';
import type { Node, ObjectNode } from '../../model/syntax';

const allPhases: readonly string[] = ['upstream', 'midstream', 'downstream'];
export const categories: readonly string[] = ['core', ...allPhases];

export interface Phases {
  /** Undefined when nothing decides it, and then River refuses the skill. */
  readonly category: string | undefined;
  readonly phases: readonly string[];
  /** The value of `phase` that River refuses, if there is one. */
  readonly refused: Node | undefined;
  readonly problems: readonly Problem[];
}

/** Works out a skill's phases as River does: from `category`, else its folder, and only then from `phase`. */
export function readPhases({ path, text }: Source, fields: ObjectNode): Phases {
  const phase = [fields, fieldOf(fields, 'trigger')]
    .map(owner => fieldOf(owner, 'phase'))
    .find(node => node && (node.kind !== 'scalar' || node.value));
  const items = phase?.kind === 'array' ? phase.items : phase ? [phase] : [];
  const declared = [...new Set(items.filter(isString).map(({ value }) => value))];
  const valid = declared.filter(value => categories.includes(value));

  const written = fieldOf(fields, 'category');
  const stated = isString(written) && categories.includes(written.value) ? written : undefined;
  const segments = path.split('/');
  const folder = segments.includes('skills') ? segments[segments.lastIndexOf('skills') + 1] : undefined;
  const inherited = categories.find(category => category === folder);
  const category = stated?.value ?? inherited ?? (valid.length > 1 ? 'core' : valid[0]);

  if (category === undefined || (category !== 'core' && items.length > 1)) {
    const refused = items.find(item => !isString(item) || !allPhases.includes(item.value));
    return { category, phases: declared, refused, problems: [] };
  }
  const phases = category === 'core' ? allPhases : [category];
  const agrees = declared.length === phases.length && phases.every(each => declared.includes(each));
  if (!phase || agrees || declared.join() === category)
    return { category, phases, refused: undefined, problems: [] };

  const cause = stated
    ? `"category: ${category}" overrides "phase"`
    : inherited
      ? `The folder "${inherited}" sets the category, which overrides "phase"`
      : 'Several phases with no "category" count as "core"';
  const effect = category === 'core' ? 'in every phase' : `only in ${category}`;
  const [wanted] = valid;
  const advice = wanted ? `Set "category: ${wanted}", or remove "phase".` : 'Remove "phase".';
  const fixes = [
    ...(stated && wanted
      ? [replacement(`Change the category to "${wanted}"`, contentSpan(text, stated), wanted, false)]
      : []),
    ...(isString(phase)
      ? [replacement(`Change the phase to "${category}"`, contentSpan(text, phase), category, false)]
      : []),
  ];
  const overridden = problem(
    'phase-overridden',
    phase.span,
    `${cause}, so this skill runs ${effect}. ${advice}`,
    ...fixes,
  );
  return { category, phases, refused: undefined, problems: [overridden] };
}

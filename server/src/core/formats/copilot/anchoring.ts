import { touches } from '../../base/span';
import { problem, replacement } from '../../documents/problems';
import { type GlobList, keepingYamlValid } from '../../globs/host-globs';
import type { Problem } from '../../model/problem';
import type { Node } from '../../model/syntax';

/**
 * GitHub matches `applyTo` from the repository root, and VS Code at any depth. With a wildcard name such
 * as `*.py` the two nearly always differ. With a path they differ only if it recurs further down.
 */
export function anchoringProblems(
  text: string,
  applyTo: Node | undefined,
  { usable, problems }: GlobList,
): Problem[] {
  const faulty = new Set(problems.map(({ span }) => span.start));
  const nodes = applyTo?.kind === 'array' ? applyTo.items : [applyTo];
  return usable
    .filter(glob => !/^\*\*(?:\/|$)/.test(glob.text) && !faulty.has(glob.span.start))
    .map(({ text: glob, span }) => {
      const anywhere = `**/${glob}`;
      const node = nodes.find(each => each && touches(each.span, span.start));
      const fix = replacement(`Change to ${anywhere}`, span, anywhere, false);
      const fixes =
        node && text.slice(span.start, span.end) === glob ? [keepingYamlValid(text, node, fix)] : [];
      const message = `VS Code also fires this in nested folders, such as "vendor/${glob}". GitHub and Sluice's preview match it only from the repository root. Write "${anywhere}" to match at any depth in both.`;
      return {
        ...problem('copilot-anchoring', span, message, ...fixes),
        severity: /^[^/]*\*[^/]*$/.test(glob) ? 'warning' : 'info',
      };
    });
}

import { Refusal } from '../../../core/base/refusal';
import { applyEdits } from '../../../core/base/span';
import { fieldOf } from '../../../core/documents/tree';
import { caseFormat } from '../../../core/formats/pilot/case';
import { pythonScalar } from '../../../core/formats/pilot/yaml11';
import type { Source } from '../../../core/model/criteria';

/** A draft's text with each marker set to false, and every other byte as it was. */
export function confirmedText({ path, text }: Source): string {
  const read = (version: string): ReturnType<typeof caseFormat.read> =>
    caseFormat.read({ path, text: version }, { profile: undefined });
  const root = read(text).syntax?.root;
  const pilot = fieldOf(root, 'quality_pilot');
  const markers = [
    fieldOf(root, 'draft'),
    fieldOf(pilot, 'draft'),
    fieldOf(pilot, 'review_required_before_run'),
  ];
  const edits = markers.flatMap(node =>
    node?.kind === 'scalar' && pythonScalar(text, node) === true ? [{ span: node.span, text: 'false' }] : [],
  );
  const confirmed = applyEdits(text, edits);
  // A marker that is shared through an anchor would take other values with it.
  const isShared = edits.some(({ span }) =>
    /&\S+\s+$/.test(text.slice(Math.max(span.start - 100, 0), span.start)),
  );
  if (!isShared && read(confirmed).cases?.[0]?.draft === false) return confirmed;
  throw new Refusal(
    'draft_not_editable',
    `Sluice cannot change just the draft marker in ${path}. Edit it by hand.`,
  );
}

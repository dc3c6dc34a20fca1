import { hoverAt } from '../../core/authoring/hover';
import type { AuthoringFeature } from '../open-criteria';
import { rangeOf } from '../positions';

export const hover: AuthoringFeature = ({ connection }, open) => {
  connection.onHover(async ({ textDocument, position }) => {
    const edited = await open.withChange(textDocument.uri, position);
    if (!edited) return null;
    const { change } = edited;
    const found = hoverAt(edited, edited.offset, change?.kind === 'ready' ? change.value.paths : undefined);
    if (!found) return null;
    return {
      range: rangeOf(edited.lines, found.span),
      contents: { kind: 'markdown', value: found.markdown },
    };
  });
  return { hoverProvider: true };
};

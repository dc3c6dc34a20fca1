import type { Location } from 'vscode-languageserver/node';
import { type Mention, definitionsAt, isBuiltin, referencesAt } from '../../core/authoring/ids';
import { remember } from '../../core/base/collections';
import { Lines } from '../../core/base/lines';
import type { AuthoringFeature, OpenFile } from '../open-criteria';
import { rangeOf } from '../positions';

/** Definition and references, for ids. */
export const navigation: AuthoringFeature = ({ connection, options }, open) => {
  function locationsOf({ project }: OpenFile, mentions: readonly Mention[]): Location[] {
    const lines = new Map<string, Lines>();
    return mentions.map(({ file, span }) => ({
      // Sluice's own client shows the built-in packs read-only. Any other gets the installed file.
      uri:
        options.views && isBuiltin(file)
          ? file.path.replace('builtin:', 'sluice-builtin:/')
          : project.uriOf(file.path),
      range: rangeOf(
        remember(lines, file.path, () => new Lines(file.text)),
        span,
      ),
    }));
  }

  connection.onDefinition(async ({ textDocument, position }) => {
    const edited = await open.at(textDocument.uri, position);
    return edited ? locationsOf(edited, definitionsAt(edited, edited.offset)) : null;
  });
  connection.onReferences(async ({ textDocument, position, context }) => {
    const edited = await open.at(textDocument.uri, position);
    if (!edited) return null;
    const mentions = referencesAt(edited, edited.offset);
    return locationsOf(
      edited,
      mentions.filter(({ defines }) => context.includeDeclaration || !defines),
    );
  });
  return { definitionProvider: true, referencesProvider: true };
};

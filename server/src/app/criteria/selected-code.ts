import type { SelectedCode } from '../../core/authoring/interview';
import { suggestTriggers } from '../../core/authoring/suggest-triggers';
import { limits } from '../../core/base/limits';
import type { Region } from '../../core/base/lines';
import { Refusal } from '../../core/base/refusal';
import { plainText } from '../../core/code/facts';
import { languageOf } from '../../core/code/languages';
import { SourceFile } from '../../core/code/source-file';
import { scanSecrets } from '../../core/secrets/scan';
import { overlay } from '../workspace/criteria-source';
import type { ReadonlyWorkspace } from '../workspace/workspace';

/** What a rule for this part of a file could fire on. An empty region stands for its line. */
export async function selectedCode(
  workspace: ReadonlyWorkspace,
  path: string,
  region: Region,
): Promise<SelectedCode> {
  const [tree, saved] = await Promise.all([workspace.source.tree(), workspace.source.saved([path])]);
  if (!tree.has(path))
    throw new Refusal(
      'not_in_repository',
      `Git ignores ${path}, or it is not saved yet, so no rule would fire on it. Select code in another file.`,
    );
  const content = overlay(saved.get(path), workspace.buffers.get(path));
  // The lines of such a file are never read, and its path decides alone.
  if (content?.kind !== 'text' || content.text.length > limits.codeFileLength) return { path, triggers: [] };

  const text = plainText(content.text);
  const { grammar } = languageOf(path);
  const file = new SourceFile({
    path,
    text,
    facts: grammar && (await workspace.parser.facts(grammar, text)),
  });
  const secrets = (await scanSecrets(path, text)).map(({ span }) => span);
  return { path, triggers: suggestTriggers(file, file.positions.spanOf(region), secrets) };
}

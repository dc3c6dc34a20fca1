import { overlay } from '../../../app/workspace/criteria-source';
import type { ReadonlyWorkspace } from '../../../app/workspace/workspace';
import { Refusal } from '../../../core/base/refusal';

/** A file as it is being edited, if it exists. One that cannot be read is refused, so that it is never overwritten. */
export async function editableText(workspace: ReadonlyWorkspace, path: string): Promise<string | undefined> {
  const content = overlay((await workspace.source.saved([path])).get(path), workspace.buffers.get(path));
  if (content && content.kind !== 'text')
    throw new Refusal('unreadable_file', `Cannot add to ${path}. ${content.reason}`);
  return content?.text;
}

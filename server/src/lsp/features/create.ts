import type { Location } from 'vscode-languageserver/node';
import { diagnose } from '../../app/criteria/diagnose';
import type { SelectedCode } from '../../core/authoring/interview';
import { Lines } from '../../core/base/lines';
import { Refusal } from '../../core/base/refusal';
import { applyEdits } from '../../core/base/span';
import type { Feature } from '../feature';
import { type CreateStep, createRequest } from '../messages/authoring';
import type { Project } from '../project';
import { rangeOf, regionOfRange } from '../positions';
import { workspaceEdit } from '../workspace-edits';

const interviews = {
  skill: async () => (await import('../../core/authoring/new-skill')).newSkill,
  perspective: async () => (await import('../../core/authoring/new-perspective')).newPerspective,
};

/** "New Skill" and "New Rule". */
export const create: Feature = context => {
  const { answer, connection, projects, refresher } = context;

  async function codeAt({ uri, range }: Location, project: Project): Promise<SelectedCode> {
    const file = await projects.locate(uri);
    if (file?.project !== project)
      throw new Refusal(
        'not_in_repository',
        `This file is not in ${project.name}. Select code in one that is.`,
      );
    const { selectedCode } = await import('../../app/criteria/selected-code');
    return selectedCode(project.workspace, file.path, regionOfRange(range));
  }

  answer(createRequest, async ({ root, what, answers, from }): Promise<CreateStep> => {
    const interview = await interviews[what]();
    const project = await projects.at(root);
    const { minimalEdits } = await import('../../core/authoring/minimal-edits');
    const { workspace } = project;
    const criteria = await workspace.criteria();
    const step = interview(
      answers,
      criteria,
      await workspace.source.tree(),
      from && (await codeAt(from, project)),
    );
    if ('prompt' in step) return { kind: 'question', question: step };

    const { file, original, selection } = step;
    if (original) {
      const unraised = (await diagnose(workspace, criteria, [file])).find(
        ({ code }) => code === 'version-not-raised',
      );
      const edits = minimalEdits(original.text, applyEdits(file.text, unraised?.fixes[0]?.edits ?? []));
      const isCurrent = (await workspace.criteriaFile(file.path))?.text === original.text;
      const edit = workspaceEdit(context, project, [{ source: original, edits }]);
      if (!isCurrent || !(await connection.workspace.applyEdit({ label: 'New rule', edit })).applied)
        throw new Refusal(
          'edit_not_applied',
          `${file.path} could not be edited. Check that it is writable, and try again.`,
        );
    } else {
      if (!(await workspace.files.create(file.path, file.text)))
        throw new Refusal(
          'file_exists',
          `${file.path} exists already, and was left as it is. Edit it, or move it away.`,
        );
      refresher.schedule(project, 'disk');
    }
    return {
      kind: 'created',
      location: { uri: project.uriOf(file.path), range: rangeOf(new Lines(file.text), selection) },
    };
  });
};

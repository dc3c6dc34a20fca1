import { URI } from 'vscode-uri';
import { Refusal } from '../../core/base/refusal';
import { answering } from '../failures';
import type { Feature } from '../feature';
import { demoRequest, initRequest } from '../messages/review';
import { doctorRequest, installHookRequest } from '../messages/setup';

/** `sluice init`, `demo`, `hook install` and `doctor`, for the editor. */
export const setup: Feature = ({ answer, connection, host, options, projects, refresher }) => {
  answer(initRequest, async ({ root }) => {
    const [{ init }, project] = await Promise.all([import('../../app/setup/init'), projects.at(root)]);
    const report = await init(project.workspace.reopen(), {});
    refresher.schedule(project, 'disk');
    return report;
  });
  connection.onRequest(
    demoRequest,
    answering(async () => {
      const { demo } = await import('../../app/setup/demo');
      return { root: URI.file(await demo(host, undefined)).toString() };
    }),
  );
  answer(installHookRequest, async ({ root, shim }) => {
    if (options.trusted !== true)
      throw new Refusal(
        'untrusted_workspace',
        'Installing a hook needs a trusted workspace. Run "Workspaces: Manage Workspace Trust".',
      );
    const { installHook } = await import('../../app/setup/hook');
    const project = await projects.at(root);
    return installHook(project.workspace, { runner: 'sh', script: URI.parse(shim).fsPath });
  });
  answer(doctorRequest, async ({ folder }) => {
    const { doctor } = await import('../../app/setup/doctor');
    return doctor(host, URI.parse(folder).fsPath);
  });
};

import { schema as caseSchema } from '../../../generated/case';
import { contract } from '../../../mcp/inputs';
import { tool } from '../../../mcp/tool';
import { proposeCase } from '../app/propose';

export const proposeCaseTool = tool({
  title: 'Propose a case',
  description:
    'Adds a test case to the repository as a draft, which does not run until a person confirms it. Give each command an assertion about its output, or the case can never count as evidence. Link an issue with source.issue_id. Sluice chooses the final id and file. Never confirm it yourself: give the user the next_step.',
  records: true,
  input: { case: contract(caseSchema) },
  call: (workspace, given) => proposeCase(workspace, given.case),
});

// What the benchmark calls without starting the command line. It is bundled when the benchmark runs.
export { nodeHost } from '../../server/src/tables/host';
export { openTarget } from '../../server/src/app/workspace/review-target';
export { Workspace } from '../../server/src/app/workspace/workspace';
export { skillFormat } from '../../server/src/core/formats/skills/skill';
export { PathIndex } from '../../server/src/core/globs/path-index';
export { selectRule } from '../../server/src/core/selection/rules';
export { CodeReader } from '../../server/src/app/workspace/changed-code';
export { pinnedChange } from '../../server/src/app/workspace/pinned-change';
export { assembleCriteria } from '../../server/src/core/criteria/assemble';
export { ChangeIndex } from '../../server/src/core/selection/change-index';

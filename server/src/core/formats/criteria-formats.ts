import type { FileKind, ParsedFile } from '../model/criteria';
import { readSigners } from './approval/signers';
import { claudeRuleFormat } from './claude-rules/rule';
import { coderabbitFormat } from './coderabbit/config';
import { configPath, readConfig } from './config/config';
import { copilotFormat } from './copilot/instructions';
import type { CriteriaFormat } from './criteria-format';
import { cursorFormat } from './cursor/rule';
import { constitutionFormat, hostFormats } from './hosts/hosts';
import { gitleaksConfigFormat } from './gitleaks/config';
import { gitleaksIgnoreFormat } from './gitleaks/ignore-file';
import { evalCaseFormat } from './kit/eval-case';
import { precedentsFormat } from './kit/precedents';
import { rereadPerspectivePack } from './packs/edited-pack';
import { readPerspectivePack } from './packs/perspective-pack';
import { readTestPack } from './packs/test-pack';
import { caseFormat } from './pilot/case';
import { riskMapFormat } from './river/risk-map';
import { skillFormat } from './skills/skill';

const signersPath = '.sluice/allowed_signers';

const readProse = (): ParsedFile => ({ problems: [] });

export const configFormat: CriteriaFormat = {
  kind: 'config',
  locations: [configPath],
  endings: [`**/${configPath}`],
  read: readConfig,
};

/** Every kind of criteria file. The first to claim a path reads it. */
export const formats: readonly CriteriaFormat[] = [
  configFormat,
  {
    kind: 'perspective_pack',
    locations: ['.sluice/perspectives.json', '**/review-perspective-pack!(*.schema).json'],
    endings: ['**/.sluice/perspectives.json'],
    read: source => readPerspectivePack(source),
    reread: rereadPerspectivePack,
  },
  {
    kind: 'test_pack',
    locations: ['.sluice/test-patterns.json', '**/test-pattern-pack!(*.schema).json'],
    endings: ['**/.sluice/test-patterns.json'],
    read: readTestPack,
  },
  claudeRuleFormat,
  skillFormat,
  copilotFormat,
  cursorFormat,
  coderabbitFormat,
  riskMapFormat,
  constitutionFormat,
  precedentsFormat,
  { kind: 'prompt', locations: ['prompts/reviewer_prompt.txt'], read: readProse },
  evalCaseFormat,
  caseFormat,
  gitleaksConfigFormat,
  gitleaksIgnoreFormat,
  { kind: 'signers', locations: [signersPath], read: readSigners },
  ...hostFormats,
];

export function formatOf(kind: FileKind): CriteriaFormat {
  return formats.find(format => format.kind === kind) as CriteriaFormat;
}

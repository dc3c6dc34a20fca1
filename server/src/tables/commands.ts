import { addApprove, addReject, addRevoke } from '../cli/commands/approve';
import { addBacktest } from '../cli/commands/backtest';
import { addBrief } from '../cli/commands/brief';
import { addCases } from '../cli/commands/cases';
import { addCheck } from '../cli/commands/check';
import { addDemo } from '../cli/commands/demo';
import { addDoctor } from '../cli/commands/doctor';
import { addExplain } from '../cli/commands/explain';
import { addFindings } from '../cli/commands/findings';
import { addFinish, addReceipt } from '../cli/commands/finish';
import { addGate } from '../cli/commands/gate';
import { addHook } from '../cli/commands/hook';
import { addInit } from '../cli/commands/init';
import { addPlan, addTestDesign } from '../cli/commands/plan';
import { addPreview } from '../cli/commands/preview';
import { addReview, addVerify } from '../cli/commands/review';
import { addRun } from '../cli/commands/run';
import type { CommandGroups } from '../cli/program';
import { addCaseDrafting } from '../extras/growth/cli/cases';
import { addHeartbeat } from '../extras/growth/cli/heartbeat';
import { addEval } from '../extras/learning/cli/eval';
import { addLessons } from '../extras/learning/cli/lessons';
import { addPrecedent } from '../extras/learning/cli/precedent';
import { addReport } from '../extras/metrics/cli/report';
import { addStats } from '../extras/metrics/cli/stats';
import { addComment } from '../extras/publishing/cli/comment';
import { addPublish } from '../extras/publishing/cli/publish';
import { addTrace } from '../extras/trace/cli/trace';
import { addIssues } from '../extras/trackers/cli/issues';
import { addLsp, addMcp } from './servers';

export const commands: CommandGroups = {
  'Rules:': { check: addCheck, preview: addPreview, explain: addExplain, backtest: addBacktest },
  'Review:': {
    review: addReview,
    verify: addVerify,
    findings: addFindings,
    cases: (program, session) => addCaseDrafting(addCases(program, session), session),
    run: addRun,
  },
  'For agents:': { brief: addBrief, plan: addPlan, 'test-design': addTestDesign, mcp: addMcp },
  'Approval:': {
    gate: addGate,
    approve: addApprove,
    reject: addReject,
    revoke: addRevoke,
    finish: addFinish,
    receipt: addReceipt,
  },
  'Trackers:': { issues: addIssues, comment: addComment, publish: addPublish, heartbeat: addHeartbeat },
  'Learning:': {
    precedent: addPrecedent,
    eval: addEval,
    lessons: addLessons,
    stats: addStats,
    report: addReport,
    trace: addTrace,
  },
  'Set-up:': { init: addInit, hook: addHook, doctor: addDoctor, demo: addDemo, lsp: addLsp },
};

import * as vscode from 'vscode';
import { didChangeRelatedTests, didChangeRuns } from '../../server/src/protocol';
import { registerApprovalCommands } from './commands/approval';
import { registerAuthoringCommands } from './commands/authoring';
import { registerCommandLine } from './commands/command-line';
import { registerFindingNavigation } from './commands/finding-navigation';
import { registerFindingCommands } from './commands/findings';
import { registerInsightCommands } from './commands/insight';
import { registerPullCommand } from './commands/pull-ci-review';
import { registerReadingCommands } from './commands/reading';
import { registerReportCommand } from './commands/report';
import { registerReviewCommands } from './commands/review-changes';
import { registerScopeCommand } from './commands/scope';
import { registerSetupCommands } from './commands/setup';
import { registerTrackerCommands } from './commands/trackers';
import { FindingList } from './finding-list';
import { registerGetStarted } from './get-started';
import { registerMcpServers } from './mcp-servers';
import { PushedStates } from './pushed-states';
import { RepositoryList } from './repository-list';
import { Server } from './server';
import { startWhenNeeded } from './start-when-needed';
import { ViewedFiles } from './viewed-files';
import { registerBuiltinPacks } from './views/builtin-packs';
import { registerDecisionView } from './views/decision';
import { registerDiffMarks } from './views/diff-marks';
import { FindingThreads } from './views/finding-threads';
import { registerFindingsView } from './views/findings';
import { registerReviewView } from './views/review';
import { RunDiffs } from './views/run-diffs';
import { registerRunsView } from './views/runs';
import { registerStatusBar } from './views/status-bar';
import { registerStoredTexts } from './views/stored-texts';
import { registerTesting } from './views/testing';

let server: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  server = new Server(context);
  const sluice = { context, server, repositories: new RepositoryList(server) };
  const runs = new PushedStates(sluice, didChangeRuns);
  const related = new PushedStates(sluice, didChangeRelatedTests);
  const findings = new FindingList(sluice);
  const threads = new FindingThreads(sluice, findings);
  const viewed = new ViewedFiles(context.workspaceState);
  const diffs = new RunDiffs(sluice, viewed);
  context.subscriptions.push(
    sluice.repositories,
    runs,
    related,
    findings,
    threads,
    viewed,
    diffs,
    registerBuiltinPacks(sluice),
    registerDecisionView(sluice, runs, findings, diffs),
    registerReviewView(sluice, related, runs, viewed, diffs),
    registerFindingsView(sluice, findings),
    registerRunsView(sluice, runs),
    registerStoredTexts(sluice),
    registerDiffMarks(sluice, diffs, viewed),
    registerStatusBar(sluice, runs),
    registerFindingCommands(sluice, findings, threads),
    registerFindingNavigation(findings, threads),
    registerReadingCommands(sluice, diffs, viewed),
    registerApprovalCommands(sluice, runs, diffs, viewed),
    registerReviewCommands(sluice),
    registerPullCommand(sluice),
    registerTesting(sluice, runs, related),
    registerMcpServers(sluice),
    registerScopeCommand(sluice),
    registerSetupCommands(sluice),
    registerGetStarted(sluice, runs),
    registerTrackerCommands(sluice),
    registerAuthoringCommands(sluice),
    registerInsightCommands(sluice),
    registerReportCommand(sluice),
    registerCommandLine(sluice),
    startWhenNeeded(sluice),
  );
}

export function deactivate(): Promise<void> | undefined {
  return server?.stop();
}

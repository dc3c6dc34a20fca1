import type { Command } from 'commander';
import type { Session } from '../cli/session';

export function addLsp(program: Command, session: Session): void {
  program
    .command('lsp')
    .description('run the language server, for any editor')
    .option('--stdio', 'talk over standard input and output (the default)')
    .option('--clientProcessId <pid>', 'exit when this process does')
    .action(async () => {
      const [{ serve }, { features }] = await Promise.all([import('../lsp/server'), import('./features')]);
      serve(session.host, features);
    });
}

export function addMcp(program: Command, session: Session): void {
  program
    .command('mcp')
    .description('serve the tools of a coding agent over MCP, on standard input and output')
    .option('--short', 'give short answers, a page at a time, without being asked')
    .action(async (options: { readonly short?: boolean }) => {
      const [{ serve }, { tools }] = await Promise.all([import('../mcp/server'), import('./tools')]);
      await serve(session.host, session.directory, tools, options);
    });
}

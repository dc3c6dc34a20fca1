import type { Command } from 'commander';
import { formatOption } from '../options';
import type { Session } from '../session';
import { plain } from '../text/style';

export function addDemo(program: Command, session: Session): void {
  program
    .command('demo')
    .description('make a sample repository with a change in it')
    .argument('[dir]', 'a new or empty folder (a temporary one by default)')
    .addOption(formatOption())
    .action(async (dir: string | undefined) => {
      const { demo } = await import('../../app/setup/demo');
      const directory = await demo(session.host, dir === undefined ? undefined : session.resolve(dir));
      session.present({ directory }, () => [
        `Made a sample repository with an uncommitted change in ${plain(directory)}`,
        'Run "sluice preview" there, or open the folder in VS Code.',
        'To see findings without a model, run "sluice findings import example-review.json". A model wrote that report.',
      ]);
    });
}

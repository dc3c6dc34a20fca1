import { type Command, Help } from 'commander';
import { Refusal } from '../core/base/refusal';

const everyday = ['init', 'check', 'preview', 'explain', 'review', 'findings', 'gate', 'approve'];
const pointer = '\nRun "sluice help --all" for every command, and "sluice help COMMAND" for what one takes.';
const exitCodes = '\nExit codes: 0 fine, 1 errors found, 2 could not check, 3 waiting for a person.';

/** Shortens the program's help to the everyday commands, and adds `help`. Call it after adding the others. */
export function addHelp(program: Command): void {
  let showsAll = false;
  program
    .command('help')
    .description('show what a command takes, or list the commands')
    .argument('[command...]', 'a command, such as "findings import"')
    .option('--all', 'list every command')
    .action(async (words: string[], { all }: { all?: true }) => {
      showsAll = all ?? false;
      (await find(program, words)).outputHelp();
    });

  // Marking the others as hidden would also keep them out of the suggestions for a mistyped command.
  program.configureHelp({
    ...program.configureHelp(),
    groupItems(items, visible, groupOf) {
      if (showsAll || items !== program.commands) return new Help().groupItems(items, visible, groupOf);
      const shown = everyday.flatMap(name => visible.filter(item => item.name() === name));
      return new Map([['Everyday commands:', shown]]);
    },
  });
  program.addHelpText('after', () => (showsAll ? '' : pointer) + exitCodes);
}

async function find(parent: Command, [word, ...rest]: readonly string[]): Promise<Command> {
  if (word === undefined) return parent;
  const command = parent.commands.find(child => child.name() === word);
  if (command) return find(command, rest);
  const { didYouMean } = await import('../core/documents/suggestion');
  const near = didYouMean(
    word,
    parent.commands.map(child => child.name()),
  );
  const next = near ? `Did you mean ${near.text}?` : 'Run "sluice help --all" for every command.';
  throw new Refusal('usage', `${parent.name()} has no command '${word}'. ${next}`);
}

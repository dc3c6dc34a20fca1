import { expect, test } from 'vitest';
import { fromIssue } from '../../../../server/src/extras/growth/core/from-issue';
import { fenced } from '../../../support/growth';

const outcomes = body =>
  fromIssue({ number: 7, title: 'Bug', body }, false).flatMap(each => each.commands ?? each.reason);

test.each([
  [
    'joins the steps of a script',
    fenced('# Build\ncd shop\n\nnode a.js "b c"'),
    ['cd shop && node a.js "b c"'],
  ],
  [
    'takes typed lines, not output',
    fenced('$ node a.js\nTotal: 3\n$ node b.js', ''),
    ['node a.js && node b.js'],
  ],
  ['follows a continued line', fenced('$ node a.js \\\n> --b\nok', 'console'), ['node a.js \\\n--b']],
  ['keeps a here-document whole', fenced('cat <<E\n# a\nE'), ['cat <<E\n# a\nE']],
  ['keeps a quote that spans lines', fenced('node -e "\na()\n"'), ['node -e "\na()\n"']],
  ['does not put a step behind a comment', fenced('a # first\nb'), ['a # first\nb']],
  ['reads tildes in a list, with CRLF', '1. 手順\r\n   ~~~Bash\r\n   a\r\n   ~~~\r\n', ['a']],
  ['gives each block once', fenced('a') + fenced('b') + fenced('a'), ['a', 'b']],
  ['leaves code and logs alone', fenced('$ a', 'js') + fenced('Error: a', '') + '`a`', ['no_commands']],
  ['leaves a block that the page hides', `<!--\n${fenced('a')}-->\n`, ['no_commands']],
  ['lists a block that deletes', fenced('rm -r out\na') + fenced('b'), ['b', 'deletes']],
  ['lists a block with a hidden character', fenced('a \u202Eb'), ['no_commands', 'unsafe_command']],
  ['lists a block with an address', fenced('a --to buyer@example.test'), ['no_commands', 'secret']],
  ['lists a block that a sync masked', fenced('a --key [REDACTED]'), ['no_commands', 'secret']],
])('%s', (_, body, expected) => expect(outcomes(body)).toEqual(expected));

import { Refusal } from '../../base/refusal';
import { type XmlElement, readXml } from '../../documents/xml';
import type { ReportedTest } from '../../model/test-report';
import { failureOf, withQuotes } from './failure';

const suites = ['testsuites', 'testsuite'];

/** Every test of a JUnit XML report. Runners count in their own ways, so the totals that it states are not used. */
export function readJunit(text: string): ReportedTest[] {
  const tests: ReportedTest[] = [];
  let outcomes: XmlElement[] = [];
  readXml(text, suites, element => {
    const { name, parent } = element;
    if (name === 'testcase') {
      tests.push(testOf(element, outcomes));
      outcomes = [];
    } else if (['failure', 'error', 'skipped'].includes(name) && parent?.name === 'testcase') {
      outcomes.push(element);
    } else if (['failure', 'error'].includes(name) && parent && suites.includes(parent.name)) {
      tests.push(testOf({ ...parent, attributes: { name: 'The suite', ...parent.attributes } }, [element]));
    }
  });
  return withoutWrappers(tests);
}

function testOf(element: XmlElement, outcomes: readonly XmlElement[]): ReportedTest {
  const { name, classname = '', status } = element.attributes;
  if (name === undefined) throw new Refusal('invalid_report', `Line ${element.line}: a test has no name.`);
  const test = { name: withQuotes(name.trim(), classname), group: classname.trim() };
  const skip = outcomes.find(outcome => outcome.name === 'skipped');
  const fault = outcomes.find(outcome => outcome.name !== 'skipped');
  // node:test reports the failure of a test that is marked "todo", and passes.
  if (fault && skip?.attributes.type !== 'todo')
    return { ...test, status: 'failed', failure: failureOf(element, fault) };
  return { ...test, status: skip || status === 'notrun' ? 'skipped' : 'passed' };
}

/** Leaves out the entries that only stand for others, or for none. */
function withoutWrappers(tests: readonly ReportedTest[]): ReportedTest[] {
  // Go fails a test for each of its subtests.
  const failedWithin = new Set(
    tests.flatMap(({ group, name, failure }) =>
      failure ? [...name.matchAll(/\//g)].map(({ index }) => `${group} ${name.slice(0, index)}`) : [],
    ),
  );
  return tests.filter(({ group, name, failure }) =>
    failure
      ? failure.frames.length > 0 || !failedWithin.has(`${group} ${name}`)
      : // node:test passes a file that holds no test, under the file's path.
        !(group === 'test' && /^(\S+|(\/|[A-Za-z]:\\).*)\.[cm]?[jt]s$/.test(name)),
  );
}

import sax from 'sax';
import { hasMoreThan, limits } from '../base/limits';
import { Refusal } from '../base/refusal';

export interface XmlElement {
  readonly name: string;
  readonly attributes: Readonly<Record<string, string | undefined>>;
  readonly parent: XmlElement | undefined;
  /** The line on which its opening tag ends. */
  readonly line: number;
  /** Its own text, without that of its children. */
  text: string;
}

/** Gives each element as it closes, and keeps none, since a report can be large. It refuses what is not well formed. */
export function readXml(text: string, roots: readonly string[], visit: (element: XmlElement) => void): void {
  if (hasMoreThan(limits.reportEntries, '<', text))
    throw new Refusal('limit_exceeded', `XML is limited to ${limits.reportEntries} tags. Split it.`);
  const parser = sax.parser(true, { position: true });
  const open: XmlElement[] = [];
  const fault = (message: string): Refusal =>
    new Refusal('invalid_report', `Line ${parser.line + 1}: ${message}.`);
  let elements = 0;
  parser.onerror = ({ message }) => {
    throw fault(`it is not well-formed XML (${message.split('\n', 1).join('').replace(/\.$/, '')})`);
  };
  parser.onopentag = tag => {
    const { name, attributes } = tag as sax.Tag;
    if (open.length === 0 && !roots.includes(name)) throw fault(`<${name}> is not <${roots.join('> or <')}>`);
    if (open.length === limits.nestingDepth) throw fault(`it nests over ${limits.nestingDepth} deep`);
    elements++;
    open.push({ name, attributes, parent: open.at(-1), line: parser.line + 1, text: '' });
  };
  parser.ontext = parser.oncdata = piece => {
    const element = open.at(-1);
    if (element) element.text += piece;
  };
  parser.onclosetag = () => {
    const element = open.pop();
    if (element) visit(element);
  };
  parser.write(text).close();
  if (elements === 0) throw new Refusal('invalid_report', 'It is empty.');
}

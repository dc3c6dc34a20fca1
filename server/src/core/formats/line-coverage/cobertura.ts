import { readXml } from '../../documents/xml';
import type { MeasuredFile } from '../../model/test-report';
import { faultAt } from './records';

export function readCobertura(text: string): MeasuredFile[] {
  const files: MeasuredFile[] = [];
  const sources: string[] = [];
  let ran: boolean[] = [];
  readXml(text, ['coverage'], ({ name, attributes, parent, line, text: content }) => {
    if (name === 'project') throw faultAt(line, 'this is Clover XML, and not Cobertura');
    if (name === 'source' && content.trim() !== '') sources.push(content.trim());
    // A method repeats the lines of its class.
    if (name === 'line' && parent?.parent?.name === 'class') {
      const { number = '', hits = '' } = attributes;
      if (!/^\d{1,9}$/.test(number) || !/^-?\d+$/.test(hits))
        throw faultAt(line, '<line> must give "number" and "hits" as whole numbers');
      ran[Number(number)] ||= Number(hits) > 0;
    }
    if (name === 'class') {
      if (!attributes.filename) throw faultAt(line, '<class> must give "filename"');
      files.push({ path: { text: attributes.filename, isUri: false }, sources, ran });
      ran = [];
    }
  });
  return files;
}

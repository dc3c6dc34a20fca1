import { Refusal } from '../base/refusal';
import { sharedFormatSource, toolNamed } from './known-tools';
import type { ReportReader } from './report-format';

/** What ESLint, ShellCheck and GitLab's format have in common when there is nothing to report. */
export const emptyList: ReportReader = {
  format: 'empty-list',
  recognises: ({ list }) => list?.length === 0,
  read(_, options) {
    const { source, fileName = '' } = options;
    if (!source && !toolNamed(fileName) && !/code.?(quality|climate)/i.test(fileName))
      throw new Refusal(
        'unknown_report_format',
        'An empty list fits several formats, so it does not show which tool ran. ' +
          'Name the tool with --source, or in the name of the file, as in eslint.json.',
      );
    return { sources: [sharedFormatSource(options, 'gitlab')], findings: [] };
  },
};

import { record } from './findings';

/** Each fault follows a tab, an accent, an emoji and Japanese, so that every way of counting gives another column. */
export const faultySources = {
  'src/order.js':
    'export function total(id) {\n\tif ("é😀注文"\t== id) return cents;\n\tconst paid = "é😀注文"; let note = paid;\n\treturn note;\n}\n',
  'src/order.ts':
    'export function total(): number {\n\tconst note = "é😀注文";\treturn note.length + cents;\n}\n' +
    'export const pay: (to: { id: string }) => void = (to: { id: number }) => {};\n',
  'src/order.c':
    '#include "rates.h"\nint total(void) {\n\tconst char *note = "é😀注文";\treturn cents + *note;\n}\n',
  'src/rates.h': 'int rate(void) {\n\tint unused;\n\treturn 1;\n}\n',
  'src/order.py': 'def total() -> int:\n\t_ = "é😀注文";\treturn cents\nprice: int = "é😀注文" + str(1)\n',
  'src/order.sh': '#!/bin/sh\nif true; then\n\techo "é😀注文"\t"$@s" $1\nfi\n',
  'src/order.go':
    'package order\n\nimport "fmt"\n\nfunc Total() {\n\t_ = "é😀注文";\tfmt.Printf("%d", "cents")\n}\n',
  'src/Order.java': 'class Order {\n\tString note = "é😀注文"; int Cents = 1;\n}\n',
};

/** Each finding of a tool's output as "priority rule «flagged text»", and the texts after its quick fixes. */
export function landed(output, files = faultySources, options?) {
  const { findings, show, fix } = record(output, files, { options });
  return {
    findings,
    marks: findings.map(finding => {
      const flagged = finding.anchor
        ? /«[^]*»/.exec(show(files[finding.file], finding))[0]
        : finding.unplaced;
      return `${finding.priority} ${finding.rule_id ?? '-'} ${flagged}`;
    }),
    fixed: findings.flatMap(finding => (finding.suggestion ? fix(files[finding.file], finding) : [])),
  };
}

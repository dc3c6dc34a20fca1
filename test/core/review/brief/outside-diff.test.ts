import fc from 'fast-check';
import { expect, test } from 'vitest';
import { outsideSection } from '../../../../server/src/core/review/brief/outside-diff';
import { weightOf } from '../../../../server/src/core/review/brief/size';

const leadsOf = fc.array(
  fc.record({
    text: fc.string({ unit: fc.constantFrom('a', ' ', '語', '<'), maxLength: 400, size: 'max' }),
    length: fc.integer({ min: 1, max: 12 }),
    weight: fc.integer({ min: 0, max: 10 }),
  }),
  { maxLength: 30, size: 'max' },
);

test('the section keeps to its room, and each lead is shown or counted as left out', async () => {
  await fc.assert(
    fc.asyncProperty(leadsOf, fc.integer({ min: 330, max: 4000 }), async (given, room) => {
      const leads = given.map(({ text, length, weight }, index) => {
        const more = Array.from({ length }, (_, line) => line + 1);
        const masked = async () => more.map(() => `x${text}`);
        return { heading: `h${index % 3}`, path: `f${index}.js`, line: 1, least: [1], more, weight, masked };
      });
      const section = await outsideSection(
        async () => ({ leads, gaps: [] }),
        { files: new Map(), diff: '' },
        room,
        text => text.replaceAll('<', '&lt;'),
      );
      expect(weightOf(section)).toBeLessThanOrEqual(Math.min(room, 2500));
      const others = Number(/(\d+) other place/.exec(section)?.[1] ?? 0);
      expect((section.match(/f\d+\.js/g) ?? []).length + others).toBe(leads.length);
    }),
  );
});

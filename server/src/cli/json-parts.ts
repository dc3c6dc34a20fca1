const itemsAtOnce = 50;

const isLong = (member: unknown): member is unknown[] => Array.isArray(member) && member.length > 1000;

export const hasLongList = (value: object): boolean => Object.values(value).some(isLong);

const indented = (value: object): string => JSON.stringify(value, undefined, 2);

/** An object's indented JSON, with a line end. The long lists among its values come in parts, since one text could take 100 MB. */
export function* jsonParts(value: object): Generator<string> {
  const members = Object.entries(value).filter(([, member]) => member !== undefined);
  for (const [index, [key, member]] of members.entries()) {
    yield index === 0 ? '{\n' : ',\n';
    if (!isLong(member)) {
      yield indented({ [key]: member as unknown }).slice('{\n'.length, -'\n}'.length);
      continue;
    }
    yield `  ${JSON.stringify(key)}: [`;
    for (let start = 0; start < member.length; start += itemsAtOnce) {
      const items = indented([member.slice(start, start + itemsAtOnce)]);
      yield (start === 0 ? '' : ',') + items.slice('[\n  ['.length, -'\n  ]\n]'.length);
    }
    yield '\n  ]';
  }
  yield '\n}\n';
}

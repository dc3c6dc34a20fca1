import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { posix } from 'node:path';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';

const markdown = new MarkdownIt({ html: true });
const markdownIn = (folder, recursive) =>
  readdirSync(folder, { recursive })
    .filter(name => name.endsWith('.md'))
    .map(name => posix.join(folder, name.replaceAll('\\', '/')));
const manual = markdownIn('docs', true);
const tokensOf = page => markdown.parse(readFileSync(page, 'utf8'), {});

/** The anchors that GitHub gives to a page's headings. */
const anchorsOf = page =>
  tokensOf(page)
    .filter((_, index, tokens) => tokens[index - 1]?.type === 'heading_open')
    .map(({ content }) =>
      content
        .toLowerCase()
        .replace(/[^\p{L}\p{N} _-]/gu, '')
        .replaceAll(' ', '-'),
    );

const linksOf = page =>
  tokensOf(page)
    .flatMap(({ children }) => children ?? [])
    .flatMap(token => token.attrGet('href') ?? token.attrGet('src') ?? [])
    .filter(target => !/^https?:/.test(target))
    .map(target => {
      const [file, anchor] = decodeURI(target).split('#');
      return { page, path: file ? posix.join(posix.dirname(page), file) : page, anchor };
    });

test('every link leads to a file, and to a heading if it names one', () => {
  const links = [...markdownIn('.', false), ...manual].flatMap(linksOf);
  expect(links.some(({ anchor }) => anchor)).toBe(true);
  expect(
    links.filter(({ path, anchor }) => !existsSync(path) || (anchor && !anchorsOf(path).includes(anchor))),
  ).toEqual([]);
});

test('the README lists every page', () => {
  const listed = linksOf('README.md').map(({ path }) => path);
  expect(manual.filter(page => !listed.includes(page))).toEqual([]);
});

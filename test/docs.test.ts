import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { createProgram } from '../src/cli/main.ts';
import { validatePolicy } from '../src/engine/validate-policy.ts';
import { sections } from '../src/policy/policy.ts';
import { sharedWorkplace } from './guard/support.ts';

const root = join(import.meta.dirname, '..');
const pages = [
  'README.md',
  ...readdirSync(join(root, 'docs')).flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : [])),
];
const read = (page) => readFileSync(join(root, page), 'utf8');
const place = sharedWorkplace();
const program = createProgram();

const FENCED = /^```(\w*)\n([^]*?)^```$/gm;
const anchorOf = (heading) =>
  heading
    .toLowerCase()
    .replace(/[^\w -]/g, '')
    .replaceAll(' ', '-');

/** What the CLI would not know in a command line of the manual. */
function unknownWords(line) {
  const words = line
    .replace(/(["']).*?\1/g, 'TEXT')
    .split(/ -- | [|#&>]|[;)]/)[0]
    .trim()
    .split(/\s+/);
  let command = program;
  for (const word of words.slice(1)) {
    if (command.commands.length === 0 || !/^[a-z][a-z-]*$/.test(word)) break;
    command = command.commands.find((inner) => inner.name() === word);
    if (!command) return [line];
  }
  const known = ['--help', ...command.options.map(({ long }) => long)];
  return (words.join(' ').match(/(?<=[ [])--[a-z-]+/g) ?? []).flatMap((word) => (known.includes(word) ? [] : line));
}

describe.each(pages)('%s', (page) => {
  const text = read(page);
  const blocks = [...text.matchAll(FENCED)].map(([, language, code]) => ({ language, code }));
  const prose = text.replace(FENCED, '');

  const isPolicy = (code) => sections.some(([name]) => code.replace(/^(?:#.*\n)*/, '').startsWith(`${name}:`));
  for (const { code } of blocks.filter(({ language, code }) => language === 'yaml' && isPolicy(code))) {
    test(`the policy that starts with ${code.split('\n')[0]} loads, and its examples hold`, async () => {
      // That page also shows parts of a model by themselves.
      const isModel = page.endsWith('models.md') && !code.includes('analysis:');
      const policy = isModel ? `analysis:\n models:\n  javascript:\n${code.replace(/^/gm, '   ')}` : code;
      expect(await validatePolicy(policy, page, { root: place.project }, place.locations)).not.toEqual({});
    });
  }

  for (const [, command, shown] of text.matchAll(/^\$ gatehook check '(.*)'\n([^`$]+)/gm)) {
    test(`gatehook check '${command}' prints what is shown`, () => {
      expect(place.gatehook('check', command).stdout).toContain(shown.trim());
    });
  }

  test('its commands and options exist', () => {
    const typed = blocks.filter(({ language }) => /^(?:sh|console)$/.test(language)).map(({ code }) => code);
    const lines = [
      ...(prose.match(/(?<=`)gatehook [a-z][^`]*(?=`)|(?<=^ {4})gatehook [a-z].*/gm) ?? []),
      ...(typed.join('').match(/(?<=^(?:\$ )?|&& )gatehook [a-z].*/gm) ?? []),
    ];
    // The line that a session starts with is no command.
    expect(lines.filter((line) => !line.startsWith('gatehook is ')).flatMap(unknownWords)).toEqual([]);
  });

  test('its links lead somewhere', () => {
    const broken = [...prose.replace(/`[^`\n]*`/g, '').matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].filter(
      ([, file, anchor]) => {
        const target = file ? join(dirname(page), file) : page;
        if (!existsSync(join(root, target))) return true;
        return anchor && ![...read(target).matchAll(/^#+ (.*)/gm)].some(([, title]) => anchorOf(title) === anchor);
      },
    );
    expect(broken.map(([link]) => link)).toEqual([]);
  });
});

test('the README lists every page', () => {
  expect(pages.slice(1).filter((page) => !read('README.md').includes(`](${page})`))).toEqual([]);
});

test('the policy page lists every section', () => {
  expect(sections.map(([name]) => name).filter((name) => !read('docs/policy.md').includes(`\`${name}\``))).toEqual([]);
});

import { parseSync, type ParseResult, type ParserOptions } from 'oxc-parser';
import type { FrontEnd } from '../language.ts';
import { lowerProgram } from './modules.ts';
import { createResolver } from './resolver.ts';

function dialectOf(path: string): ParserOptions['lang'] {
  if (/\.d\.[cm]?ts$/.test(path)) return 'dts';
  if (path.endsWith('.tsx')) return 'tsx';
  // Many projects keep JSX in `.js` files, and no plain JavaScript reads differently as JSX.
  return path.endsWith('ts') ? 'ts' : 'jsx';
}

function parse(path: string, text: string): ParseResult {
  const options = { lang: dialectOf(path), preserveParens: false };
  const parsed = parseSync(path, text, { ...options, sourceType: 'unambiguous' });
  if (parsed.errors.length === 0) return parsed;
  // A top-level `return` or `await` is valid in only one kind of file, and nothing else may say which this is.
  for (const sourceType of ['commonjs', 'module'] as const) {
    const again = parseSync(path, text, { ...options, sourceType });
    if (again.errors.length === 0) return again;
  }
  return parsed;
}

export const frontEnd: FrontEnd = {
  lower(path, text) {
    const parsed = parse(path, text);
    const [error] = parsed.errors;
    if (error) return { error: error.message, offset: error.labels[0]?.start ?? 0 };
    return lowerProgram(path, text, parsed.program);
  },
  createResolver,
};

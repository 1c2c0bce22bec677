import { parse } from 'yaml';
import type { Model } from './model.ts';

const files = import.meta.glob<string>('./*/*.yaml', { eager: true, query: '?raw', import: 'default' });

/** By file name. A test holds each to the schema. */
export function builtInModels(language: string): Record<string, Model> {
  const own = Object.entries(files).filter(([path]) => path.startsWith(`./${language}/`));
  return Object.fromEntries(own.map(([path, text]) => [path, parse(text) as Model]));
}

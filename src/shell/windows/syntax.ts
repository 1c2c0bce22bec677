import { LimitError } from '../simulation.ts';

/** A piece of PowerShell. `attached`: no space stands before it. */
export type Item = { attached: boolean } & (
  | { kind: 'word' | 'operator'; text: string }
  | { kind: 'string'; text: string; expands: boolean }
  | { kind: 'group' | 'block'; items: Item[] }
);

const TOKEN = new RegExp(
  [
    String.raw`(?<blank>(?:[^\S\n]|\x60\r?\n)+|<#[^]*?(?:#>|$)|#.*)`,
    String.raw`@(?<hereQuote>["'])\r?\n(?<here>[^]*?)(?:\r?\n\k<hereQuote>@|$)`,
    String.raw`'(?<single>[^']*(?:''[^']*)*)'?`,
    String.raw`"(?<double>[^"\x60]*(?:(?:\x60[^]|"")[^"\x60]*)*)"?`,
    String.raw`(?<open>[$@]?\(|@?\{)`,
    String.raw`(?<close>[)}])`,
    String.raw`(?<operator>&&|\|\||[\d*]?>&\d|[\d*]?>>?|\+?=|[;\n|,&])`,
    String.raw`(?<word>\$\{[^}]*\}[^\s;|,(){}]*|\$[\w:]+(?=\+?=)|(?:\x60[^]|[^\s;|,&(){}'">])+)`,
  ].join('|'),
  'g',
);
const MOST_NESTING = 64;

/** Sorts PowerShell into words and brackets. Whether a word is a command or a value is decided as it runs. */
export function parse(source: string): Item[] {
  const top: Item[] = [];
  const open = [top];
  let attached = false;
  for (const { groups = {} } of source.replace(/^\uFEFF/, '').matchAll(TOKEN)) {
    const { blank, hereQuote, here, single, double, operator, word } = groups;
    const items = open.at(-1) ?? top;
    const text = here ?? single?.replaceAll("''", "'") ?? double?.replaceAll('""', '"');
    if (text !== undefined)
      items.push({ kind: 'string', text, expands: double !== undefined || hereQuote === '"', attached });
    else if (operator !== undefined) items.push({ kind: 'operator', text: operator, attached });
    else if (word !== undefined) items.push({ kind: 'word', text: word, attached });
    else if (groups.close !== undefined && open.length > 1) open.pop();
    else if (groups.open !== undefined) {
      const inner: Item[] = [];
      items.push({ kind: groups.open.endsWith('(') ? 'group' : 'block', items: inner, attached });
      if (open.push(inner) > MOST_NESTING) throw new LimitError(`it nests more than ${MOST_NESTING} levels deep`);
    }
    attached = blank === undefined && operator === undefined && groups.open === undefined;
  }
  return top;
}

export const textOf = (item?: Item): string =>
  item?.kind === 'word' || item?.kind === 'operator' ? item.text.toLowerCase() : '';

/** The stretches between some operators, each with the operator before it. */
export function splitAt(items: readonly Item[], ...operators: string[]): { after: string; items: Item[] }[] {
  const parts = [{ after: '', items: [] as Item[] }];
  for (const [index, item] of items.entries()) {
    if (item.kind !== 'operator') parts.at(-1)?.items.push(item);
    // A line may break after a pipe or a comma.
    else if (item.text === '\n' && /^[|,]$/.test(textOf(items[index - 1]))) continue;
    else if (operators.includes(item.text)) parts.push({ after: item.text, items: [] });
    else parts.at(-1)?.items.push(item);
  }
  return parts.filter((part) => part.items.length > 0);
}

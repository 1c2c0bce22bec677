import { dirname, join } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { textOf, type Facts } from './facts.ts';
import { isWithin, lineage, slashed } from './paths.ts';

/** Reads ignore files as git does, without the cost of starting it. The user's global one is left out. */
export class Ignores {
  private readonly rules = new Map<string, Ignore>();

  constructor(private readonly facts: Facts) {}

  private rulesIn(folder: string): Ignore {
    const files = ['.git/info/exclude', '.gitignore'];
    const rules =
      this.rules.get(folder) ??
      ignore({ ignorecase: false }).add(files.map((name) => textOf(this.facts, join(folder, name)) ?? '').join('\n'));
    this.rules.set(folder, rules);
    return rules;
  }

  has(root: string, path: string, isFolder: boolean): boolean {
    for (const folder of lineage(dirname(path))) {
      const name = slashed(folder, path) + (isFolder ? '/' : '');
      if (!isWithin(folder, root) || !ignore.isPathValid(name)) break;
      const { ignored, unignored } = this.rulesIn(folder).test(name);
      if (ignored || unignored) return ignored;
    }
    return false;
  }
}

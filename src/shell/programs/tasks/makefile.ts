import { bounded } from '../../bounds.ts';
import type { Call } from '../../call.ts';
import { isKnown, UNKNOWN } from '../../values.ts';

export interface Target {
  prerequisites: string[];
  recipe: string[];
}

const ASSIGNMENT = /^(?:(export|override)\s+)?([\w.-]+)\s*([:+?!]{0,2})=\s*(.*)$/s;
const CONDITION = /^(else\s+)?if(n?)(eq|def)\s*(.*)$/;
const MOST_EXPANSIONS = 20_000;
const MOST_FILES = 30;

export const split = (text: string): string[] => text.split(/\s+/).filter(Boolean);

/** The index of the bracket that closes the one at `start`. */
function closing(text: string, start: number): number {
  const [open, close] = text[start] === '(' ? '()' : '{}';
  for (let index = start, depth = 0; index < text.length; index++) {
    if (text[index] === open) depth++;
    if (text[index] === close && --depth === 0) return index;
  }
  return text.length;
}

/** The variables and explicit rules of a makefile. Pattern rules only build things, and are left out. */
export class Makefile {
  readonly targets = new Map<string, Target>();
  readonly exported = new Set<string>();
  private readonly variables = new Map<string, string>();
  /** A part could not be read, so a variable that seems unset may not be. */
  private incomplete = false;
  private expansions = 0;
  private readonly files = new Set<string>();

  constructor(
    private readonly call: Call,
    private readonly folder: string,
    private readonly overrides: ReadonlyMap<string, string>,
  ) {
    const builtIn = { MAKE: 'make', RM: 'rm -f', CURDIR: folder, CC: 'cc', CXX: 'c++', AR: 'ar', SHELL: '/bin/sh' };
    for (const [name, value] of Object.entries(builtIn)) this.variables.set(name, value);
  }

  get defaultGoal(): string | undefined {
    return (
      this.expand('$(.DEFAULT_GOAL)').replace(UNKNOWN, '') ||
      [...this.targets.keys()].find((name) => !name.startsWith('.'))
    );
  }

  private raw(name: string): string | undefined {
    return this.overrides.get(name) ?? this.variables.get(name) ?? this.call.env(name);
  }

  private reference(text: string, automatic: Record<string, string>, depth: number): string {
    const [, name, argument = ''] = /^([a-z-]+)\s+(.*)$/s.exec(text) ?? [];
    const inner = this.expand(name === undefined ? text : argument, automatic, depth + 1);
    // The shell that runs the recipe works these out just as well.
    if (name === 'shell') return `$(${inner})`;
    if (name === 'wildcard' || name === 'strip' || name === 'sort') return inner;
    if (name === 'info' || name === 'warning') return '';
    if (name !== undefined || !/^[\w.@<^-]+$/.test(inner) || /^[@<^]./.test(inner)) return UNKNOWN;
    const value = automatic[inner] ?? this.raw(inner);
    return value === undefined ? (this.incomplete ? UNKNOWN : '') : this.expand(value, automatic, depth + 1);
  }

  expand(text: string, automatic: Record<string, string> = {}, depth = 0): string {
    if (depth > 20 || ++this.expansions > MOST_EXPANSIONS) return UNKNOWN;
    let result = '';
    let from = 0;
    for (let at = text.indexOf('$'); at >= 0; at = text.indexOf('$', from)) {
      const next = text[at + 1] ?? '$';
      const end = '({'.includes(next) ? closing(text, at + 1) : at + 1;
      result += text.slice(from, at);
      result += next === '$' ? '$' : this.reference(end > at + 1 ? text.slice(at + 2, end) : next, automatic, depth);
      from = end + 1;
    }
    return bounded(result + text.slice(from));
  }

  private assign([, keyword, name = '', operator, value = '']: RegExpExecArray): void {
    const old = this.raw(name);
    if (keyword === 'export') this.exported.add(name);
    if (operator === '?' && old !== undefined) return;
    if (operator === '!') this.variables.set(name, `$(shell ${value})`);
    else if (operator === '+') this.variables.set(name, `${old ?? ''} ${value}`);
    else this.variables.set(name, operator?.startsWith(':') ? this.expand(value).replaceAll('$', '$$$$') : value);
  }

  /** `undefined` when it cannot be told. */
  private holds([, , negated, kind, subject = '']: RegExpExecArray): boolean | undefined {
    const text = this.expand(kind === 'def' ? `$(${subject})` : subject);
    if (!isKnown(text) || text.includes('$(')) return undefined;
    const [left, right] = text.replace(/^\(|\)$|["']/g, '').split(text.includes(',') ? ',' : ' ');
    return (kind === 'def' ? text !== '' : left?.trim() === right?.trim()) === (negated === '');
  }

  private addRule(line: string): Target[] {
    const [, names, prerequisites = '', recipe] = /^([^:]+)::?([^;=]*)(?:;(.*))?$/s.exec(line) ?? [];
    return split(this.expand(names ?? ''))
      .filter((name) => !name.includes('%'))
      .map((name) => {
        const target = this.targets.get(name) ?? { prerequisites: [], recipe: [] };
        target.prerequisites.push(...split(this.expand(prerequisites)));
        if (recipe) target.recipe.push(recipe);
        this.targets.set(name, target);
        return target;
      });
  }

  /** Resolves to whether the file could be read. */
  async read(file: string): Promise<boolean> {
    const path = file.startsWith('/') ? file : `${this.folder}/${file}`;
    if (this.files.has(path) || this.files.size >= MOST_FILES) return false;
    this.files.add(path);
    const text = await (file === '-' ? this.call.text(this.call.stdin) : this.call.files.peek(path));
    if (text === undefined) return false;
    const expansionsBefore = this.expansions;
    const lines = text
      .replace(/^\uFEFF|\r/g, '')
      .replace(/\\\n\s*/g, ' ')
      .replace(
        /^define\s+([\w.-]+).*\n([^]*?)\nendef/gm,
        (_, name: string, body: string) => `${name} = ${body.replaceAll('\n', '\r')}`,
      )
      .split('\n');
    const branches: { active: boolean; taken: boolean }[] = [];
    let current: Target[] = [];
    for (const raw of lines) {
      const line = raw
        .replace(/(?<!\\)#.*/, '')
        .replaceAll('\r', '\n')
        .trim();
      const condition = CONDITION.exec(line);
      const isActive = branches.every(({ active }) => active);
      if (raw.startsWith('\t') && current.length > 0) {
        if (isActive) for (const target of current) target.recipe.push(raw.slice(1));
      } else if (condition || line === 'else') {
        const taken = line.startsWith('else') && branches.pop()?.taken === true;
        const holds = condition ? this.holds(condition) : true;
        branches.push({ active: !taken && holds !== false, taken: taken || holds === true });
      } else if (line === 'endif') branches.pop();
      else if (isActive && line !== '') current = await this.statement(line);
    }
    // A recipe may start make again, many times over.
    await this.call.simulation.step(lines.length + this.expansions - expansionsBefore);
    return true;
  }

  private async statement(line: string): Promise<Target[]> {
    const assignment = ASSIGNMENT.exec(line);
    const included = /^[-s]?include\s+(.*)/.exec(line)?.[1];
    if (assignment) this.assign(assignment);
    else if (included === undefined) return this.addRule(line);
    for (const file of split(this.expand(included ?? ''))) if (!(await this.read(file))) this.incomplete = true;
    return [];
  }
}

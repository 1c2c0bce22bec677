import { basename, dirname, extname } from 'node:path';
import { bounded } from '../bounds.ts';
import type { Call } from '../call.ts';
import { globTest } from '../patterns.ts';
import { isKnown, linesOf, UNKNOWN } from '../values.ts';
import { cmdlets, Parameters } from './cmdlets.ts';
import { Session } from './session.ts';
import { parse, splitAt, textOf, type Item } from './syntax.ts';

const VARIABLE = /`([^])|\$\(([^()]*)\)|\$\{([^}]*)\}|\$((?:env:)?\w+)/gi;
const CONSTANTS: Record<string, string[]> = { null: [], true: ['True'], false: ['False'] };
const CONTROL = /^(?:if|elseif|else|try|catch|finally|while|do|for|switch)$/;
const MOST_DEPTH = 8;
const MOST_VALUES = 10_000;

/** Follows PowerShell, in which every value is taken for a list of texts. */
class Interpreter {
  private readonly variables = new Map<string, string[]>();
  private readonly functions = new Map<string, Item[]>();
  private readonly call: Call;
  private depth = 0;

  constructor(private readonly session: Session) {
    this.call = session.call;
  }

  private async deeper(items: readonly Item[]): Promise<string[]> {
    if (this.depth >= MOST_DEPTH) return [UNKNOWN];
    this.depth++;
    const output = await this.statements(items);
    this.depth--;
    return output;
  }

  async run(source: string): Promise<string[]> {
    return this.deeper(parse(await this.call.code(source)));
  }

  async runFile(file: string): Promise<string[]> {
    const path = this.session.place(file);
    this.variables.set('psscriptroot', [dirname(this.call.files.resolve(path) ?? path)]);
    this.call.unknown();
    return this.run(await this.call.text(this.call.files.script(path)));
  }

  private variable(spelled: string): string[] {
    const name = spelled.toLowerCase();
    if (name.startsWith('env:')) return [this.session.variable(spelled.slice(4)) ?? ''];
    if (name === 'home') return [this.session.variable('USERPROFILE') ?? UNKNOWN];
    if (name === 'pwd') return [this.session.folder];
    return (
      this.variables.get(name === 'psitem' ? '_' : name) ??
      (Object.hasOwn(CONSTANTS, name) ? CONSTANTS[name] : undefined) ?? ['']
    );
  }

  private async expand(text: string): Promise<string> {
    let [result, from] = ['', 0];
    for (const { 0: whole, 1: escaped, 2: code, 3: braced, 4: name, index } of text.matchAll(VARIABLE)) {
      const values = code === undefined ? this.variable(braced ?? name ?? '') : await this.run(code);
      result += text.slice(from, index) + (escaped === undefined ? values.join(' ') : escaped === 'n' ? '\n' : escaped);
      from = index + whole.length;
    }
    return bounded(result + text.slice(from));
  }

  private property(values: string[], name = ''): string[] {
    if (/^(?:|fullname|path|pspath|content)$/i.test(name)) return values;
    if (/^(?:name|extension)$/i.test(name))
      return values.map((path) => (/^n/i.test(name) ? basename(path) : extname(path)));
    return [/^(?:length|count)$/i.test(name) ? UNKNOWN : this.call.simulation.holes.blur(values.join(''))];
  }

  private async value(item: Item): Promise<string[]> {
    if ('items' in item) return item.kind === 'group' ? this.statements(item.items) : [UNKNOWN];
    if (item.kind === 'string') return [item.expands ? await this.expand(item.text) : item.text];
    const [, name, property] = /^\$((?:env:)?\w+)(?:\.(\w+))?$/i.exec(item.text) ?? [];
    return name === undefined ? [await this.expand(item.text)] : this.property(this.variable(name), property);
  }

  /** One list for each argument: commas join values into one, and so does standing side by side. */
  private async args(items: readonly Item[]): Promise<string[][]> {
    const args: string[][] = [];
    for (const [index, item] of items.entries()) {
      if (textOf(item) === ',') continue;
      const [values, last] = [await this.value(item), args.at(-1)];
      const property = /^\.(\w+)$/.exec(textOf(item))?.[1];
      if (textOf(items[index - 1]) === '.downloadstring')
        args.splice(-1, 1, [this.call.simulation.holes.make([{ kind: 'download', url: values.join('') }])]);
      else if (last && textOf(items[index - 1]) === ',')
        args[args.length - 1] = last.concat(values).slice(0, MOST_VALUES);
      else if (last && item.attached)
        args[args.length - 1] = property ? this.property(last, property) : [last.join(' ') + values.join(' ')];
      else args.push(values);
    }
    return args;
  }

  async statements(items: readonly Item[]): Promise<string[]> {
    let output: string[] = [];
    for (const part of splitAt(items, ';', '\n', '&&', '||')) {
      if (part.after === '&&' && this.call.ok === false) continue;
      this.call.ok = undefined;
      output = output.concat(await this.statement(part.items)).slice(-MOST_VALUES);
    }
    return output;
  }

  private async statement(items: readonly Item[]): Promise<string[]> {
    await this.call.simulation.step();
    const [first, second] = items;
    const keyword = textOf(first);
    const last = items.at(-1);
    const body = last?.kind === 'block' ? last.items : [];
    if (keyword.startsWith('$') && /^\+?=$/.test(textOf(second))) {
      const name = keyword.slice(1);
      const values = (textOf(second) === '=' ? [] : this.variable(name)).concat(await this.statement(items.slice(2)));
      if (name.startsWith('env:')) this.session.env[name.slice(4).toUpperCase()] = values.join(' ');
      else this.variables.set(name, values.slice(0, MOST_VALUES).map(bounded));
      return [];
    }
    if (keyword === 'function') {
      // Parameters in brackets after the name mean the same as a `param` block.
      const declared = items[2]?.kind === 'group' ? [...parse('param'), items[2], ...parse(';')] : [];
      this.functions.set(textOf(second), [...declared, ...body]);
      return [];
    }
    if (keyword === 'foreach' && second?.kind === 'group')
      return this.forEach(await this.statement(second.items.slice(2)), textOf(second.items[0]).slice(1), body);
    let output: string[] | undefined;
    if (CONTROL.test(keyword))
      for (const item of items) output = 'items' in item ? await this.statements(item.items) : output;
    else for (const stage of splitAt(items, '|')) output = await this.redirected(stage.items, output);
    return output ?? [];
  }

  private async forEach(values: readonly string[], name: string, body: readonly Item[]): Promise<string[]> {
    const output: string[][] = [];
    for (const value of values) {
      this.variables.set(name, [value]);
      output.push(await this.statements(body));
    }
    return output.flat();
  }

  private async redirected(items: readonly Item[], input: string[] | undefined): Promise<string[]> {
    const at = items.findIndex((item) => item.kind === 'operator' && item.text.includes('>'));
    let output = await this.command(at < 0 ? items : items.slice(0, at), input);
    for (const { after, items: target } of at < 0
      ? []
      : splitAt(items.slice(at), '>', '>>', '*>', '1>', '2>', '2>>', '2>&1')) {
      const path = (await this.args(target))[0]?.[0];
      if (after.startsWith('2')) continue;
      if (path !== undefined)
        this.call.files.write(this.session.place(path), after === '>>' ? 'append' : 'replace', output.join('\n'));
      output = [];
    }
    return output;
  }

  /** Where-Object with one comparison. Whatever it cannot decide is kept. */
  private async where(input: readonly string[], items: readonly Item[]): Promise<string[]> {
    const [block] = items;
    const test = block?.kind === 'block' ? block.items : items;
    const property = /^(?:\$_\.)?(name|extension|fullname)$/.exec(textOf(test[0]))?.[1];
    const [, negated, operator] = /^-(not)?(like|in|eq|ne)$/.exec(textOf(test[1])) ?? [];
    if (property === undefined || operator === undefined || test.some((item) => textOf(item) === '-or'))
      return [...input];
    const patterns = (await this.args(test.slice(2)))[0]?.map((pattern) => globTest(pattern, true)) ?? [];
    const fits = (value: string) => patterns.some((pattern) => this.property([value], property).some(pattern));
    return input.filter((value) => !isKnown(value) || fits(value) === (negated === undefined && operator !== 'ne'));
  }

  /** `[IO.File]::Delete(…)` and its like. */
  private staticMethod(name: string, [path = '', ...rest]: readonly string[]): string[] {
    const placed = this.session.place(path);
    if (/(?:file|directory)\]::delete$/.test(name)) this.session.remove(placed, rest[0] === 'True');
    else if (/file\]::writeall/.test(name)) this.call.files.write(placed, 'replace', rest[0]);
    else if (/file\]::readall/.test(name)) this.call.print(this.call.files.read(placed));
    else this.call.unknown();
    return [name.endsWith('gettemppath') ? '/tmp' : UNKNOWN];
  }

  private async expression(items: readonly Item[]): Promise<string[]> {
    const args = await this.args(items);
    if (args.length === 1) return args[0] ?? [];
    const isSum = args.every((values, index) => index % 2 === 0 || values[0] === '+');
    return [
      isSum
        ? args
            .filter((_, index) => index % 2 === 0)
            .flat()
            .join('')
        : this.call.simulation.holes.blur(args.flat().join('')),
    ];
  }

  private async command(items: readonly Item[], input: string[] | undefined): Promise<string[]> {
    const isInvoked = /^[&.]$/.test(textOf(items[0]));
    const [head, ...rest] = items.slice(isInvoked ? 1 : 0);
    if (!head) return [];
    if (head.kind === 'block') return isInvoked ? this.statements(head.items) : [UNKNOWN];
    if (textOf(head).startsWith('[')) return this.staticMethod(textOf(head), (await this.args(rest)).flat());
    if (!isInvoked && (head.kind !== 'word' || /^[$\d!-]/.test(head.text))) return this.expression(items);
    const [word = ''] = await this.value(head);
    const name = word.toLowerCase();
    const block = rest.find((item) => item.kind === 'block');
    if (/^(?:where-object|where|\?)$/.test(name)) return this.where(input ?? [], rest);
    if (/^(?:foreach-object|foreach|%|invoke-command)$/.test(name))
      return block && 'items' in block ? this.forEach(input ?? [''], '_', block.items) : (input ?? []);
    const args = await this.args(rest);
    const parameters = new Parameters(args, input);
    const [cmdlet, body] = [cmdlets.get(name), this.functions.get(name)];
    if (body) return this.callFunction(body, parameters);
    if (cmdlet) return parameters.has('whatif') ? [] : ((await cmdlet(this.session, parameters)) ?? []);
    if (name === 'iex' || name === 'invoke-expression') return this.run((input ?? args.at(-1) ?? []).join('\n'));
    if (name.endsWith('.ps1')) return this.runFile(word);
    const output = await this.session.exec(
      [word, ...args.flat()],
      this.call.simulation.holes.stream(input?.join('\n') ?? ''),
    );
    return linesOf(await this.call.text(output, 0));
  }

  private callFunction(body: readonly Item[], parameters: Parameters): Promise<string[]> {
    const [keyword, declared] = body.filter((item) => textOf(item) !== '\n');
    const names =
      textOf(keyword) === 'param' && declared?.kind === 'group'
        ? declared.items.flatMap((item) => /\$(\w+)$/.exec(textOf(item))?.[1] ?? [])
        : [];
    for (const [index, name] of names.entries())
      this.variables.set(name, parameters.get(name) ?? parameters.positional[index] ?? [UNKNOWN]);
    return this.deeper(body);
  }
}

export async function powershell(call: Call): Promise<void> {
  const interpreter = new Interpreter(new Session(call));
  const args = [...call.args];
  let mode = '';
  while (/^-\w/.test(args[0] ?? '') && !/^-(?:c|f|e[cn]?$|enc)/.test(mode)) {
    mode = args.shift()?.toLowerCase() ?? '';
    if (/^-(?:ex|ep|w|v.*n$|[io].*format)/.test(mode)) args.shift();
  }
  const [first = '-'] = args;
  const text = /^-(?:e[cn]?$|enc)/.test(mode)
    ? Buffer.from(first, 'base64').toString('utf16le')
    : first === '-'
      ? await call.text(call.stdin)
      : args.join(' ');
  call.print((await (mode.startsWith('-f') ? interpreter.runFile(first) : interpreter.run(text))).join('\n'));
  call.ok = undefined;
}

import { dirname, join } from 'node:path';
import type {
  ArithmeticExpression,
  Assignment,
  HereDoc,
  ParameterDefaultOperation,
  ParameterExpansionPart,
  ParsedScript,
  ProcessSubstitutionPart,
  Word,
  WordPart,
} from 'unbash';
import { hasWildcard } from '../patterns.ts';
import { deeper } from '../simulation.ts';
import { anyOf, concat, EMPTY, fillHoles, isKnown, UNKNOWN, unknownStream, type Stream } from '../values.ts';
import { calculate, calculateText, numberText } from './arithmetic.ts';
import { expandBraces } from './braces.ts';
import { BREAK, patternOf, splitFields, textOf, type Field, type Piece } from './fields.ts';
import { changeCase, replaceMatch, sliceBounds, trimMatch } from './operations.ts';
import { Abort, type Shell } from './shell.ts';

type Parameter = Pick<ParameterExpansionPart, 'parameter'> & Partial<ParameterExpansionPart>;

const MOST_ITEMS = 10_000;
const MOST_VALUE_LENGTH = 8 * 1024 * 1024;

export const isPlain = (word: Word): boolean => !word.parts && !word.text.includes('~');

const quotedPiece = (text: string): Piece => ({ text, mode: 'quoted' });

/** Unquoted source text, in which a backslash quotes the next character. */
const literalPieces = (source: string): Piece[] =>
  source
    .split(/(\\.)/s)
    .filter((text) => text !== '' && text !== '\\\n')
    .map((text) => (/^\\./s.test(text) ? quotedPiece(text.slice(1)) : { text, mode: 'bare' }));

/** Expands words as bash does, and follows the commands in their substitutions. */
export class Expander {
  constructor(private readonly shell: Shell) {}

  /** The words of a command: braces, tilde, parameters, substitutions, splitting and file names. */
  async fields(words: readonly Word[]): Promise<string[]> {
    const fields: string[] = [];
    for (const word of words.flatMap(expandBraces)) {
      if (isPlain(word)) fields.push(word.value);
      else {
        for (const field of splitFields(await this.word(word, false), this.shell.value('IFS') ?? ' \t\n')) {
          for (const match of this.matches(field)) fields.push(match);
        }
      }
    }
    return fields;
  }

  /** A word that is neither split nor matched against file names. */
  async text(word: Word): Promise<string> {
    const text = textOf(await this.word(word, false));
    return text.length > MOST_VALUE_LENGTH ? UNKNOWN : text;
  }

  async pattern(word: Word): Promise<string> {
    return patternOf(await this.word(word, false));
  }

  async hereDocument({ body, delimiter, operator }: HereDoc): Promise<string> {
    const unescaped = () => body.text.replace(/\\([$`\\])|\\\n/g, '$1');
    const text = body.parts ? await this.joined(body.parts) : delimiter?.quoted ? body.text : unescaped();
    return operator === '<<-' ? text.replace(/^\t+/gm, '') : text;
  }

  number(expression: ArithmeticExpression | string | undefined): Promise<number> {
    const expand = (parts: readonly WordPart[]) => this.joined(parts);
    if (typeof expression === 'string') return calculateText(this.shell, expression, expand);
    return calculate(this.shell, expression, expand);
  }

  async assign({ name, value, append, index }: Assignment): Promise<void> {
    const { shell } = this;
    if (value.type === 'Word') {
      const key = index ? await this.key(name, index) : '0';
      const old = append ? (shell.variable(name).items.get(key) ?? '') : '';
      shell.assign(name, old + (await this.text(value)), key);
    } else if (shell.variable(name).associative) {
      for (const element of value.elements) {
        const [, key = '', item = ''] = /^\[(.*?)\]=(.*)/s.exec(await this.text(element)) ?? [];
        shell.assign(name, item, key);
      }
    } else {
      const old = append ? shell.variable(name).items.values() : [];
      const items = [...old, ...(await this.fields(value.elements))];
      shell.assignList(name, items.length > MOST_ITEMS ? [anyOf(items)] : items);
    }
  }

  private matches({ text, pattern }: Field): string[] {
    const { options } = this.shell.state;
    if (options.has('noglob') || !hasWildcard(pattern)) return [text];
    const { files } = this.shell;
    // In zsh, which agents use on macOS, `**` always descends.
    const matches = files.glob(pattern, { dotglob: options.has('dotglob'), globstar: true });
    if (!matches) return [this.shell.context.remote ? text : text.replace(/\*+/g, UNKNOWN)];
    const folder = /(?:^|\/)\*$/.test(pattern) ? files.resolve(dirname(text)) : undefined;
    if (folder !== undefined) this.shell.swept.add(folder);
    return matches.length > 0 || (options.has('nullglob') && !this.shell.simulation.disturbed) ? matches : [text];
  }

  private async joined(parts: readonly WordPart[]): Promise<string> {
    return textOf(await this.parts(parts, true));
  }

  private home(user: string): string | undefined {
    const { shell } = this;
    if (user === '+' || user === '-') return shell.value(user === '+' ? 'PWD' : 'OLDPWD');
    const home = shell.value('HOME') ?? shell.state.inherited['HOME'] ?? UNKNOWN;
    if (user === '' || user === shell.value('USER')) return home;
    const other = user === 'root' ? '/root' : join(dirname(home), user);
    return shell.files.type(other) === 'missing' ? undefined : other;
  }

  private async word(word: Word, quoted: boolean): Promise<Piece[]> {
    const { pos, end, text, value } = word;
    const parts = word.parts ?? [{ type: 'Literal', pos, end, text, value }];
    const pieces = await this.parts(parts, quoted);
    const [first, ...rest] = pieces;
    if (parts[0]?.type !== 'Literal' || first?.mode !== 'bare') return pieces;
    const [prefix, before = '', user = ''] = /^([A-Za-z_]\w*=)?~([\w.+-]*)(?=\/|$)/.exec(first.text) ?? [];
    const home = prefix !== undefined && (prefix !== first.text || rest.length === 0) ? this.home(user) : undefined;
    if (home === undefined) return pieces;
    return [quotedPiece(before + home), { ...first, text: first.text.slice(prefix?.length) }, ...rest];
  }

  private async parts(parts: readonly WordPart[], quoted: boolean): Promise<Piece[]> {
    const pieces: Piece[][] = [];
    for (const part of parts) pieces.push(await this.part(part, quoted));
    return pieces.flat();
  }

  private async part(part: WordPart, quoted: boolean): Promise<Piece[]> {
    const result = (text: string): Piece[] => [{ text, mode: quoted ? 'quoted' : 'split' }];
    switch (part.type) {
      case 'Literal':
        return quoted ? [quotedPiece(part.value)] : literalPieces(part.text);
      case 'SingleQuoted':
      case 'AnsiCQuoted':
        return [quotedPiece(part.value)];
      case 'DoubleQuoted':
      case 'LocaleString':
        return part.parts.length === 0 ? [quotedPiece('')] : this.parts(part.parts, true);
      case 'Glob':
        if (!part.parts) return [{ text: part.text, mode: quoted ? 'quoted' : 'bare' }];
        return this.enclosed('[', part.parts, ']', quoted);
      case 'ExtendedGlob':
        return part.parts ? this.enclosed(`${part.operator}(`, part.parts, ')', quoted) : literalPieces(part.text);
      case 'BraceExpansion':
        return part.parts ? this.enclosed('{', part.parts, '}', quoted) : literalPieces(part.text);
      case 'SimpleExpansion':
        return this.parameter({ parameter: part.text.slice(1) }, quoted);
      case 'ParameterExpansion':
        return this.parameter(part, quoted);
      case 'ArithmeticExpansion':
        return result(numberText(await this.number(part.expression)));
      case 'CommandExpansion': {
        const text = await this.shell.simulation.holes.capture(await this.output(part.script));
        let end = text.length;
        while (text[end - 1] === '\n') end--;
        return result(text.slice(0, end).replaceAll('\0', ''));
      }
      case 'ProcessSubstitution':
        return [quotedPiece(await this.pipeFile(part))];
    }
  }

  private async enclosed(open: string, parts: readonly WordPart[], close: string, quoted: boolean): Promise<Piece[]> {
    const mode = quoted ? 'quoted' : 'bare';
    return [{ text: open, mode }, ...(await this.parts(parts, quoted)), { text: close, mode }];
  }

  private async output(script: ParsedScript | undefined): Promise<Stream> {
    const { shell } = this;
    const only = script?.commands.length === 1 ? script.commands[0]?.command : undefined;
    const redirect = only?.type === 'Command' && !only.name ? only.redirects[0] : undefined;
    if (redirect?.operator === '<' && redirect.target) return shell.files.read(await this.text(redirect.target));
    const stdout: Stream[] = [];
    const { forks } = shell.simulation;
    // Without a script, the parser has given up on the nesting; `deeper` then says so.
    const context = deeper({ ...shell.context, stdout, ...(!script && { depth: Infinity }) });
    if (script) shell.substitutionOk = await shell.subshell(script, shell.state, context);
    // Both sides of an undecided condition have printed, but only one would.
    return shell.simulation.forks > forks && stdout.length > 1 ? unknownStream(concat(stdout).origins) : concat(stdout);
  }

  private async pipeFile({ operator, script }: ProcessSubstitutionPart): Promise<string> {
    const { simulation, state, context } = this.shell;
    const path = `/dev/fd/${62 + simulation.next()}`;
    if (operator === '<') simulation.disk.write(path, await this.output(script));
    else if (script) {
      const stdin = () => ({ stream: simulation.disk.content(path) ?? EMPTY });
      this.shell.afterwards.push(() => this.shell.subshell(script, state, { ...deeper(context), stdin: stdin() }));
    }
    return path;
  }

  private async key(name: string, index: Word): Promise<string> {
    const { associative, items } = this.shell.variable(name);
    const text = await this.text(index);
    if (associative) return text;
    const position = await this.number(text);
    return numberText(position < 0 ? items.size + position : position);
  }

  private async parameter(part: Parameter, quoted: boolean): Promise<Piece[]> {
    const { shell } = this;
    const { parameter, prefix, index, operation } = part;
    const all = [parameter, index?.text].find((text) => text === '@' || text === '*');
    const name = prefix === '!' && !all ? (shell.value(parameter) ?? '') : parameter;
    const { items } = shell.variable(name);
    const key = index && !all ? await this.key(name, index) : '0';
    const isVague = !isKnown(name + key) || (key !== '0' && items.size === 1 && !isKnown(items.get('0') ?? ''));
    let values = all
      ? [...(prefix === '!' ? items.keys() : items.values())]
      : isVague
        ? [UNKNOWN]
        : [items.get(key) ?? []].flat();

    if (operation?.type === 'Default') {
      const chosen = await this.alternative(name, values, operation, quoted);
      if (chosen) return chosen;
    } else if (values.length === 0 && !all && shell.state.options.has('nounset')) throw new Abort();
    else if (prefix === '#') {
      values = [values.every(isKnown) ? String(all ? values.length : (values[0] ?? '').length) : UNKNOWN];
    } else if (operation) values = await this.operate(part, values, all !== undefined);

    if (!quoted) return values.flatMap((text, at): Piece[] => [...(at > 0 ? [BREAK] : []), { text, mode: 'split' }]);
    if (all !== '@') return [quotedPiece(values.join(shell.value('IFS')?.[0] ?? ''))];
    return values.flatMap((text, at) => (at > 0 ? [BREAK, quotedPiece(text)] : [quotedPiece(text)]));
  }

  /** `${name:-word}` and its kin. Resolves to `undefined` when the parameter's own value stands. */
  private async alternative(
    name: string,
    values: readonly string[],
    { operator, operand }: ParameterDefaultOperation,
    quoted: boolean,
  ): Promise<Piece[] | undefined> {
    const value = values.join(' ');
    const isSet = values.length > 0 && (value !== '' || !operator.startsWith(':'));
    const isUnsure = isSet && value !== '' && fillHoles(value, '') === '';
    if (isSet !== operator.endsWith('+')) {
      if (isUnsure) await this.word(operand, quoted);
      return undefined;
    }
    if (operator.endsWith('?')) throw new Abort();
    const pieces = await this.word(operand, quoted);
    if (operator.endsWith('=')) this.shell.assign(name, textOf(pieces));
    if (isUnsure) return [quotedPiece(this.shell.simulation.holes.blur(textOf(pieces)))];
    if (quoted && pieces.length === 0) return [quotedPiece('')];
    return pieces.map((piece) => (piece.mode === 'bare' ? { ...piece, mode: 'split' } : piece));
  }

  private async operate({ parameter, operation }: Parameter, values: string[], isList: boolean): Promise<string[]> {
    const { holes } = this.shell.simulation;
    const each = (operands: string, change: (value: string) => string | undefined) =>
      values.map((value) => (isKnown(value + operands) ? change(value) : undefined) ?? holes.blur(value));
    switch (operation?.type) {
      case 'Remove': {
        const pattern = await this.pattern(operation.operand);
        const trim = (value: string) => trimMatch(value, operation.operator, pattern);
        // The name before the `=` of `NAME=secret` is no secret.
        return pattern.startsWith('=') ? values.map((value) => trim(value) ?? UNKNOWN) : each(pattern, trim);
      }
      case 'Replace': {
        const [pattern, replacement] = [await this.pattern(operation.pattern), await this.text(operation.replacement)];
        return each(pattern, (value) => replaceMatch(value, operation.operator, pattern, replacement));
      }
      case 'CaseModification':
        return each('', (value) => (operation.operand ? undefined : changeCase(value, operation.operator)));
      case 'Slice': {
        const offset = await this.number(await this.text(operation.offset));
        const length = operation.length && (await this.number(await this.text(operation.length)));
        if (Number.isNaN(offset + (length ?? 0))) return [holes.blur(values.join(''))];
        // A few characters are how people check a secret without showing it.
        if (!isList && length !== undefined && length >= 0 && length <= 8 && !values.every(isKnown)) return [UNKNOWN];
        if (!isList) return each('', (value) => value.slice(...sliceBounds(value.length, offset, length)));
        const list = /^[@*]$/.test(parameter) ? this.shell.state.parameters : values;
        return list.slice(...sliceBounds(list.length, offset, length));
      }
      default:
        return [holes.blur(values.join(''))];
    }
  }
}

export interface OptionSpec {
  /** The options that take a value, separated by spaces: `'-f --file'`. Any other option is a switch. */
  values?: string;
  /** Short options whose value is optional and must be attached, such as sed's `-i.bak`. */
  attached?: string;
  /** Everything from the first operand on is an operand, as with a wrapper or a subcommand. */
  stopAtOperand?: boolean;
  /** `-name` is one option and not four, as in Go programs. */
  singleDash?: boolean;
  /** A long option may be cut short, as with git and the GNU tools. */
  abbreviates?: boolean;
}

export interface Option {
  name: string;
  value?: string;
}

/** A program's arguments, sorted into options and operands. Every query takes an option's spellings. */
export class Options {
  readonly given: Option[] = [];
  readonly operands: string[] = [];
  /** How many operands came before `--`, if there was one. */
  readonly separator: number | undefined;

  constructor(
    args: readonly string[],
    private readonly spec: OptionSpec = {},
  ) {
    const valued = spec.values?.split(/\s+/) ?? [];
    const attached = spec.attached?.split(/\s+/) ?? [];
    let index = 0;
    while (index < args.length) {
      const arg = args[index++] ?? '';
      if (arg === '--') {
        this.separator = this.operands.length;
        break;
      }
      if (!arg.startsWith('-') || arg === '-') {
        this.operands.push(arg);
        if (spec.stopAtOperand) break;
      } else if (arg.startsWith('--') || spec.singleDash) {
        const equals = arg.indexOf('=');
        if (equals > 0) this.given.push({ name: arg.slice(0, equals), value: arg.slice(equals + 1) });
        else this.given.push({ name: arg, value: valued.includes(arg) ? args[index++] : undefined });
      } else {
        for (let at = 1; at < arg.length; at++) {
          const name = `-${arg[at]}`;
          const takesRest = valued.includes(name) || attached.includes(name);
          const value = takesRest ? arg.slice(at + 1) || (valued.includes(name) ? args[index++] : '') : undefined;
          this.given.push({ name, value });
          if (takesRest) break;
        }
      }
    }
    for (const arg of args.slice(index)) this.operands.push(arg);
  }

  private matching(names: readonly string[]): Option[] {
    const abbreviates = (name: string) =>
      this.spec.abbreviates === true && name.length > 3 && names.some((full) => full.startsWith(name));
    return this.given.filter(({ name }) => names.includes(name) || abbreviates(name));
  }

  has(...names: string[]): boolean {
    return this.matching(names).length > 0;
  }

  /** The last value given. */
  value(...names: string[]): string | undefined {
    return this.values(...names).at(-1);
  }

  values(...names: string[]): string[] {
    return this.matching(names).flatMap(({ value }) => value ?? []);
  }
}

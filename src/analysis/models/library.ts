import type * as Data from './model.ts';

export interface Action {
  behaviour: Data.Behaviour;
  /** Argument 0 takes the receiver's place. */
  isFunction: boolean;
}

/** All that the models say about one name. */
export class Entry {
  readonly actions: Action[] = [];
  readonly sources: Data.SourceModel[] = [];
  readonly filledArguments: Data.SourceModel[] = [];
  readonly sinks: Data.SinkModel[] = [];
  readonly writeSinks: Data.SinkModel[] = [];
  readonly propagators: Data.PropagatorModel[] = [];
  readonly sanitizers: Data.SanitizerModel[] = [];
  readonly readSanitizers: Data.SanitizerModel[] = [];
  readonly validators: Data.ValidatorModel[] = [];
  readonly marks: Data.MarkModel[] = [];
  readonly writeMarks: Data.MarkModel[] = [];
  readonly handlers: Data.HandlerModel[] = [];
  readonly parameters: Data.ParameterModel[] = [];
  decodesOnRead = false;
  operands?: (number | 'receiver')[];

  get describesResult(): boolean {
    return this.actions.length + this.propagators.length + this.sanitizers.length + this.validators.length > 0;
  }
}

export const listOf = <T>(many: T | T[] | undefined): T[] =>
  many === undefined ? [] : Array.isArray(many) ? many : [many];

/** `a.{b,c}` is `a.b` and `a.c`. Space after a comma is ignored. */
export function expand(patterns: string | string[] | undefined): string[] {
  return listOf(patterns).flatMap((pattern) => {
    const group = /\{([^{}]*)\}/.exec(pattern);
    if (!group) return pattern;
    const [before, after] = [pattern.slice(0, group.index), pattern.slice(group.index + group[0].length)];
    return [...new Set(expand((group[1] ?? '').split(',').map((choice) => before + choice.trim() + after)))];
  });
}

function* prefixesOf(name: string): Generator<string> {
  for (const { index } of name.matchAll(/[.([]|$/g)) yield name.slice(0, index);
}

/** Beyond this a name is a chain of calls that no model describes. */
const LONGEST_NAME = 120;

const MOST_REMEMBERED = 20_000;
const [MOST_MEMBERS, MOST_OWNERS] = [4000, 100];

/** Working a name out builds and hashes several texts, and the same names come over and over. */
function remembering<T>(work: (name: string) => T, most = MOST_REMEMBERED): (name: string) => T {
  const answers = new Map<string, T>();
  return (name) => {
    let answer = answers.get(name);
    if (answer !== undefined) return answer;
    if (answers.size >= most) answers.clear();
    answers.set(name, (answer = work(name)));
    return answer;
  };
}

/** One language's models, arranged for look-up by name. */
export class Library {
  /** Handlers that are known by how they are written, not by being passed to a call. */
  readonly declaredHandlers: Data.HandlerModel[] = [];
  readonly sourceParameters = new Map<string, Data.SourceModel>();
  readonly vouchers = new Map<string, Data.SinkKind[]>();
  readonly properties = new Map<string, Data.Behaviour>();
  /** Writing one of these gives its owner another name. */
  readonly renamingMembers = new Set<string>();
  readonly safeTypes = new Set<string>();
  readonly dataTypes = new Set<string>();
  readonly checkedMembers = new Set<string>();
  readonly fieldValidators = new Set<string>();
  readonly typeWrappers = new Set<string>();
  readonly sinkKinds = new Set<Data.SinkKind>();
  private readonly projectNames = new Set<string>();
  private readonly exact = new Map<string, Entry>();
  private readonly anyMemberOf = new Map<string, Entry>();
  private readonly onAnything = new Map<string, Entry>();
  private readonly aliases = new Map<string, string>();
  private readonly memberAliases = new Map<string, string>();
  private readonly known = new Set<string>();
  private readonly requests = new Set<string>();
  private holders?: Set<string>;
  private readonly patterns = new Map<string, RegExp>();
  private readonly sets = new WeakMap<object, Map<string, Set<string>>>();

  constructor(builtIn: Data.Model[], own: Data.Model[]) {
    for (const model of builtIn) this.add(model, false);
    for (const model of own) this.add(model, true);
  }

  /** Whether a model mentions the name, or something reached through it. */
  knows(name: string): boolean {
    return this.known.has(name);
  }

  /** Only the project's own models may name its own functions. */
  isModelledByProject(name: string): boolean {
    return this.projectNames.size > 0 && (this.projectNames.has(name) || this.projectNames.has(`${name}()`));
  }

  /** Whether untrusted data can be read from a value of this name. */
  leadsToSource(name: string): boolean {
    return this.requests.has(name);
  }

  /** The same, or whether one of its members is another name for such a value. */
  holdsRequest(name: string): boolean {
    this.holders ??= new Set(
      [...this.aliases].flatMap(([other, own]) =>
        this.requests.has(own) ? other.slice(0, other.lastIndexOf('.')) : [],
      ),
    );
    return this.requests.has(name) || this.holders.has(name);
  }

  private readonly ownersOf = remembering(
    (member) =>
      remembering((name) => {
        const whole = `${name}.${member}`;
        const anyMember = this.memberAliases.get(name);
        return anyMember !== undefined && !this.known.has(whole) ? anyMember : this.canonical(whole);
      }, MOST_OWNERS),
    MOST_MEMBERS,
  );

  memberName(name: string, member: string): string | undefined {
    return this.ownersOf(member)(name);
  }

  /** Applies aliases to each part of a dotted name in turn, as reading it member by member would. */
  readonly dotted = remembering((name) => {
    const [first = '', ...members] = name.split('.');
    return (
      this.aliases.get(name) ??
      members.reduce((owner, member) => owner && this.memberName(owner, member), this.canonical(first))
    );
  });

  readonly resultName = remembering((name) => {
    const result = `${name}()`;
    const exact = this.aliases.get(result);
    if (exact !== undefined || this.known.has(result)) return exact ?? result;
    return this.aliases.get(`${name.slice(0, name.lastIndexOf('.'))}.*()`) ?? this.canonical(result);
  });

  canonical(name: string): string | undefined {
    return name.length > LONGEST_NAME ? undefined : (this.aliases.get(name) ?? name);
  }

  entry(name: string): Entry | undefined {
    return this.exact.get(name);
  }

  /** What applies to a callee with these names, or to any `member` of that name. The most specific comes first. */
  entries(names: readonly string[], member: string | undefined): Entry[] {
    const found: Entry[] = [];
    const add = (entry: Entry | null | undefined) => entry && found.push(entry);
    for (const name of names) add(this.exact.get(name));
    for (const name of names) add(this.ofOwner(name));
    if (member !== undefined) add(this.onAnything.get(member));
    return found;
  }

  private readonly ofOwner = remembering((name) => this.anyMemberOf.get(name.slice(0, name.lastIndexOf('.'))) ?? null);

  /** Whether one of `names` is among the patterns in a model's `key`. */
  lists<Key extends string>(model: { [_ in Key]?: string | string[] }, key: Key, names: readonly string[]): boolean {
    const sets = this.sets.get(model) ?? new Map<string, Set<string>>();
    const set = sets.get(key) ?? new Set(expand(model[key]));
    this.sets.set(model, sets.set(key, set));
    return names.some((name) => set.has(name) || set.has(`*${name.slice(name.lastIndexOf('.'))}`));
  }

  regex(source: string, flags = ''): RegExp {
    const key = `${flags}/${source}`;
    const pattern = this.patterns.get(key) ?? new RegExp(source, flags);
    this.patterns.set(key, pattern);
    return pattern;
  }

  private learn(name: string): void {
    for (const prefix of prefixesOf(name)) this.known.add(prefix);
  }

  private add(model: Data.Model, isOwn: boolean): void {
    const at = (patterns: string | string[] | undefined): Entry[] =>
      expand(patterns).map((name) => {
        const [table, key] = name.startsWith('*.')
          ? [this.onAnything, name.slice(2)]
          : name.endsWith('.*')
            ? [this.anyMemberOf, name.slice(0, -2)]
            : [this.exact, name];
        if (isOwn) this.projectNames.add(name);
        this.learn(name);
        const entry = table.get(key) ?? new Entry();
        table.set(key, entry);
        return entry;
      });

    for (const [name, others] of Object.entries(model.aliases ?? {})) {
      for (const other of [name, ...expand(others)]) this.learn(other);
      for (const other of expand(others)) {
        if (other.endsWith('.*')) this.memberAliases.set(other.slice(0, -2), name);
        else this.aliases.set(other, name);
      }
    }
    for (const { when, unless } of [model.sinks, model.marks, model.propagators, model.handlers].flatMap(
      (list): Data.Conditional[] => list ?? [],
    )) {
      const wanted = [...listOf(when), ...listOf(unless)].flatMap(({ is }) => listOf(is));
      for (const name of wanted) if (typeof name === 'string' && name.includes('.')) this.learn(name);
    }
    for (const source of model.sources ?? []) {
      for (const entry of at(source.name)) entry.sources.push(source);
      for (const entry of at(source.call)) entry.filledArguments.push(source);
      for (const name of expand(source.parameter)) this.sourceParameters.set(name, source);
      for (const name of expand([...listOf(source.name), ...listOf(source.call)])) {
        for (const prefix of prefixesOf(name)) if (prefix === name || /[.(]/.test(prefix)) this.requests.add(prefix);
      }
    }
    for (const sink of model.sinks ?? []) {
      this.sinkKinds.add(sink.kind);
      for (const entry of at(sink.call)) entry.sinks.push(sink);
      for (const entry of at(sink.assign)) entry.writeSinks.push(sink);
    }
    for (const mark of model.marks ?? []) {
      for (const name of [mark.becomes, mark.gives]) if (name !== undefined) this.learn(name);
      for (const entry of at(mark.call)) entry.marks.push(mark);
      for (const name of mark.becomes === undefined ? [] : expand(mark.assign))
        this.renamingMembers.add(name.slice(name.lastIndexOf('.') + 1));
      for (const entry of at(mark.assign)) entry.writeMarks.push(mark);
    }
    for (const propagator of model.propagators ?? []) {
      for (const entry of at(propagator.call)) entry.propagators.push(propagator);
      for (const entry of at(propagator.read)) entry.decodesOnRead ||= propagator.decodes ?? false;
    }
    for (const sanitizer of model.sanitizers ?? []) {
      for (const entry of at(sanitizer.call)) entry.sanitizers.push(sanitizer);
      for (const entry of at(sanitizer.read)) entry.readSanitizers.push(sanitizer);
    }
    for (const item of model.rearranged ?? []) for (const entry of at(item.call)) entry.operands = item.as;
    for (const item of model.validators ?? []) for (const entry of at(item.call)) entry.validators.push(item);
    for (const item of model.parameters ?? []) for (const entry of at(item.decorator)) entry.parameters.push(item);
    for (const handler of model.handlers ?? []) {
      if (handler.returns) this.sinkKinds.add(handler.returns);
      for (const { kind } of handler.results ?? []) this.sinkKinds.add(kind);
      if (handler.call === undefined) this.declaredHandlers.push(handler);
      for (const entry of at(handler.call)) entry.handlers.push(handler);
      for (const name of expand([handler.decorator, handler.type, handler.extends, handler.injected].flatMap(listOf)))
        this.learn(name);
    }
    for (const [behaviour, members] of Object.entries(model.properties ?? {}))
      for (const name of expand(members)) this.properties.set(name, behaviour as Data.Behaviour);
    for (const { member, kinds } of model.vouchers ?? [])
      for (const name of expand(member)) this.vouchers.set(name, kinds);
    for (const key of ['safeTypes', 'dataTypes', 'checkedMembers', 'fieldValidators', 'typeWrappers'] as const) {
      for (const name of expand(model[key])) {
        this[key].add(name);
        this.learn(name);
      }
    }
    for (const [table, isFunction] of [
      [model.methods, false],
      [model.functions, true],
    ] as const) {
      for (const [behaviour, patterns] of Object.entries(table ?? {})) {
        for (const entry of at(patterns)) entry.actions.push({ behaviour: behaviour as Data.Behaviour, isFunction });
      }
    }
  }
}

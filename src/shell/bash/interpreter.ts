import {
  parse,
  type AndOr,
  type ArithmeticFor,
  type Case,
  type CompoundList,
  type For,
  type If,
  type ParsedScript,
  type Pipeline,
  type PipelineNode,
  type Select,
  type Statement,
} from 'unbash';
import type { Facts } from '../../workspace/facts.ts';
import { runProgram } from '../dispatch.ts';
import { deeper, Simulation, type Context, type Runner } from '../simulation.ts';
import { alike, join, merge, outcome, scalar, withVariable, type State } from '../state.ts';
import { anyOf, concat, isKnown, linesOf, type Stream } from '../values.ts';
import { runCommand } from './command.ts';
import { any, matchesPattern, not, testExpression, type Truth } from './conditions.ts';
import { Expander } from './expand.ts';
import { redirect } from './redirects.ts';
import { Abort, Shell } from './shell.ts';

type Node = PipelineNode | AndOr | CompoundList | Statement;
type Step = (state: State) => Promise<State[]>;

/** Loops are followed round by round for this many steps. After that, one round stands for all the rest. */
const LOOP_STEPS = 3000;
const MOST_UNSURE_ROUNDS = 3;

const truthOf = (value: number): Truth => (Number.isNaN(value) ? undefined : value !== 0);

/**
 * Follows shell text without running it. Where a condition cannot be decided it takes both ways, so each step leads
 * from one state to several.
 */
export class Interpreter implements Runner {
  readonly simulation: Simulation;

  constructor(facts: Facts, signal?: AbortSignal) {
    this.simulation = new Simulation(facts, this, signal);
  }

  source(text: string, state: State, context: Context): Promise<State[]> {
    return this.script(parse(text.replaceAll('\r\n', '\n')), state, context);
  }

  async shell(text: string, state: State, context: Context): Promise<boolean | undefined> {
    return this.finish(await this.source(text, state, context), context);
  }

  program(argv: readonly string[], state: State, context: Context): Promise<boolean | undefined> {
    return runProgram(this.simulation, argv, state, context);
  }

  private script({ commands, errors }: ParsedScript, state: State, context: Context): Promise<State[]> {
    if (errors?.some(({ message }) => /nesting/i.test(message))) deeper({ ...context, depth: Infinity });
    // A shell runs what comes before a syntax error, and zsh may see no error at all. So the parser's best guess counts.
    if (errors?.length) this.simulation.emit({ kind: 'unknown', program: 'sh' });
    return this.sequence(commands, state, context);
  }

  /** Ends a process: its traps run. */
  private async finish(states: State[], context: Context): Promise<boolean | undefined> {
    await this.each(
      states.map((state) => ({ ...state, jump: undefined })),
      async (state) => {
        for (const trap of state.traps) await this.source(trap, { ...state, traps: [] }, deeper(context));
        return [];
      },
    );
    return outcome(states);
  }

  private async subshell(node: Node, state: State, context: Context): Promise<boolean | undefined> {
    return this.finish(await this.run(node, { ...state, traps: [] }, context), context);
  }

  /** Takes a step from each state that is not on its way out. An effect that they share is listed once. */
  private async each(states: readonly State[], step: Step): Promise<State[]> {
    const { effects, holes } = this.simulation;
    const next: State[] = [];
    const seen = new Set<string>();
    const isBranched = states.filter((state) => !state.jump).length > 1;
    for (const state of states) {
      const start = effects.length;
      next.push(...(state.jump ? [state] : await step(state)));
      if (!isBranched) continue;
      // Reads and writes are still being filled in.
      const added = effects
        .splice(start)
        .map((effect) => ({ effect, key: /^(?:read|write)$/.test(effect.kind) ? '' : JSON.stringify(effect) }));
      for (const { effect, key } of added) if (key === '' || !seen.has(key)) effects.push(effect);
      for (const { key } of added) seen.add(key);
    }
    return merge(next, holes);
  }

  private async sequence(statements: readonly Statement[], state: State, context: Context): Promise<State[]> {
    let states = [state];
    for (const statement of statements) states = await this.each(states, (from) => this.run(statement, from, context));
    return states;
  }

  /** Sends a state down the way that its status decides, or down both. */
  private async branch(state: State, yes: Step | undefined, no: Step | undefined): Promise<State[]> {
    if (state.ok === undefined) this.simulation.forks++;
    const take = async (ok: boolean, step?: Step) =>
      state.ok === !ok ? [] : (step?.({ ...state, ok }) ?? [{ ...state, ok }]);
    return [...(await take(true, yes)), ...(await take(false, no))];
  }

  /** Runs something that expands words, and so may abort the shell. */
  private async inShell(state: State, context: Context, use: (shell: Shell, expander: Expander) => Promise<State[]>) {
    await this.simulation.step();
    const shell = new Shell(this.simulation, state, context, async (script, from, inner) =>
      this.finish(await this.script(script, { ...from, traps: [] }, inner), inner),
    );
    try {
      const states = await use(shell, new Expander(shell));
      for (const run of shell.afterwards) await run();
      return states;
    } catch (error) {
      if (error instanceof Abort) return [{ ...state, ok: false, jump: 'exit' } satisfies State];
      throw error;
    }
  }

  private async run(node: Node, state: State, context: Context): Promise<State[]> {
    switch (node.type) {
      case 'Statement': {
        if (node.background) {
          await this.subshell(node.command, state, { ...context, forked: true });
          return [{ ...state, ok: true }];
        }
        const { command } = node;
        return command.type === 'AndOr' ? this.andOr(command, state, context) : this.checked(command, state, context);
      }
      case 'AndOr':
        return this.andOr(node, state, context);
      case 'CompoundList':
        return this.sequence(node.commands, state, context);
      case 'BraceGroup':
        return this.run(node.body, state, context);
      case 'Subshell':
      case 'Coproc':
        return [{ ...state, ok: await this.subshell(node.body, state, deeper(context)) }];
      case 'Pipeline':
        return this.pipeline(node, state, context);
      case 'Command':
        return this.inShell(state, context, (shell) => runCommand(shell, node, (...args) => this.run(...args)));
      case 'Redirected':
        return this.inShell(state, context, async (shell, expander) => {
          const close = await redirect(shell, expander, node.redirects);
          return this.run(node.command, shell.state, shell.context).finally(close);
        });
      case 'Function':
        return [{ ...state, functions: new Map(state.functions).set(node.name.value, node), ok: true }];
      case 'TestCommand':
        return this.inShell(state, context, async (shell, expander) =>
          shell.ended(await testExpression(shell.call('[[', []), expander, node.expression)),
        );
      case 'ArithmeticCommand':
        return this.calculate(node.expression, state, context);
      case 'If':
        return this.conditional([node, ...node.elif], node.else, state, context);
      case 'Case':
        return this.choose(node, state, context);
      case 'For':
      case 'Select':
        return this.forEach(node, state, context);
      case 'ArithmeticFor':
        return this.count(node, state, context);
      case 'While': {
        const test: Step = async (from) =>
          (await this.run(node.clause, from, { ...context, tested: true })).map((after) =>
            node.kind === 'until' ? { ...after, ok: not(after.ok) } : after,
          );
        return this.loop(state, context, test, (from) => this.run(node.body, from, context));
      }
    }
  }

  /** Runs a command under `set -e`. */
  private async checked(node: PipelineNode, state: State, context: Context): Promise<State[]> {
    const states = await this.run(node, state, context);
    const isNegated = node.type === 'Pipeline' && node.prefixes.some(({ type }) => type === 'Negation');
    if (
      context.tested ||
      isNegated ||
      !(node.type === 'Command' || node.type === 'Pipeline' || node.type === 'Subshell')
    )
      return states;
    return states.map((after) =>
      after.ok === false && !after.jump && after.options.has('errexit') ? { ...after, jump: 'exit' } : after,
    );
  }

  private async andOr({ commands, operators }: AndOr, state: State, context: Context): Promise<State[]> {
    let states = [state];
    for (const [index, command] of commands.entries()) {
      const step: Step = (from) =>
        this.checked(command, from, index < operators.length ? { ...context, tested: true } : context);
      const operator = operators[index - 1];
      const choose: Step = (from) =>
        operator === '&&' ? this.branch(from, step, undefined) : this.branch(from, undefined, step);
      states = await this.each(states, operator ? choose : step);
    }
    return states;
  }

  private async pipeline({ commands, prefixes }: Pipeline, state: State, context: Context): Promise<State[]> {
    const negates = prefixes.filter(({ type }) => type === 'Negation').length % 2 === 1;
    let states = [state];
    let { stdin } = context;
    for (const [index, command] of commands.entries()) {
      const stdout: Stream[] = index === commands.length - 1 ? context.stdout : [];
      if (commands.length === 1)
        states = await this.run(command, state, { ...context, tested: context.tested || negates });
      else {
        const ok = await this.subshell(command, state, { ...context, stdin, stdout, forked: true });
        states = [{ ...state, ok: ok && state.options.has('pipefail') ? undefined : ok }];
        if (stdout !== context.stdout) stdin = { stream: concat(stdout) };
      }
    }
    return negates ? states.map((after) => ({ ...after, ok: not(after.ok) })) : states;
  }

  private calculate(expression: ArithmeticFor['test'], state: State, context: Context): Promise<State[]> {
    return this.inShell(state, context, async (shell, expander) =>
      shell.ended(truthOf(await expander.number(expression))),
    );
  }

  private async conditional(
    [first, ...rest]: Pick<If, 'clause' | 'then'>[],
    otherwise: CompoundList | undefined,
    state: State,
    context: Context,
  ): Promise<State[]> {
    if (!first) return otherwise ? this.run(otherwise, state, context) : [{ ...state, ok: true }];
    return this.each(await this.run(first.clause, state, { ...context, tested: true }), (tested) =>
      this.branch(
        tested,
        (from) => this.run(first.then, from, context),
        (from) => this.conditional(rest, otherwise, from, context),
      ),
    );
  }

  private choose({ word, items }: Case, state: State, context: Context): Promise<State[]> {
    return this.inShell(state, context, async (shell, expander) => {
      const subject = await expander.text(word);
      const states: State[] = [];
      let fallsThrough: Truth = false;
      for (const { pattern, body, terminator } of items) {
        const truths: Truth[] = [fallsThrough];
        for (const each of pattern) truths.push(matchesPattern(subject, await expander.pattern(each)));
        const matches = any(truths);
        fallsThrough = terminator === ';&' && matches;
        if (matches === undefined) this.simulation.forks++;
        if (matches !== false) states.push(...(await this.run(body, shell.state, context)));
        if (matches && (terminator ?? ';;') === ';;') return states;
      }
      return [...states, ...shell.ended(true)];
    });
  }

  /** Sorts the states after one round of a loop into those that go round again and, in `done`, those that leave. */
  private afterRound(states: readonly State[], done: State[]): State[] {
    const again: State[] = [];
    for (const state of states) {
      if (!state.jump || state.jump === 'continue') again.push({ ...state, jump: undefined });
      else done.push(state.jump === 'break' ? { ...state, jump: undefined } : state);
    }
    done.splice(0, Infinity, ...merge(done, this.simulation.holes));
    return merge(again, this.simulation.holes);
  }

  private forEach({ type, name, wordlist, body }: For | Select, state: State, context: Context): Promise<State[]> {
    return this.inShell(state, context, async (shell, expander) => {
      const words = wordlist ? await expander.fields(wordlist) : state.parameters.slice(1);
      const limit = this.simulation.steps + LOOP_STEPS;
      const done: State[] = type === 'Select' ? shell.ended(true) : [];
      let states = shell.ended(true);
      for (const [index, word] of words.entries()) {
        const standsForRest = this.simulation.steps > limit && words.length - index > 2;
        const item = standsForRest ? anyOf(words.slice(index)) : word;
        const round: Step = (from) => this.run(body, withVariable(from, name.value, scalar(item)), context);
        states = this.afterRound(await this.each(states, round), done);
        if (standsForRest) break;
      }
      return [...states, ...done];
    });
  }

  private async count(
    { initialize, test, update, body }: ArithmeticFor,
    state: State,
    context: Context,
  ): Promise<State[]> {
    const check: Step = (from) =>
      test ? this.calculate(test, from, context) : Promise.resolve([{ ...from, ok: true }]);
    const round: Step = async (from) => {
      const states = await this.run(body, from, context);
      const going = states.map((after) => (after.jump === 'continue' ? { ...after, jump: undefined } : after));
      return this.each(going, (after) => this.calculate(update, after, context));
    };
    return this.each(await this.calculate(initialize, state, context), (from) =>
      this.loop(from, context, check, round),
    );
  }

  /** Goes round while that tells something new. The last round stands for all the rest. */
  private async loop(state: State, context: Context, test: Step, body: Step): Promise<State[]> {
    const { simulation } = this;
    const done: State[] = [];
    let states = [state];
    let isLast = false;
    const limit = simulation.steps + LOOP_STEPS;
    for (let unsure = 0; states.length > 0;) {
      const before = states;
      const input = context.stdin.rest;
      const { forks } = simulation;
      const leave: Step = (from) => Promise.resolve([{ ...from, ok: true, jump: 'break' }]);
      const tested = await this.each(states, test);
      states = this.afterRound(await this.each(tested, (from) => this.branch(from, body, leave)), done);
      const consumes = context.stdin.rest?.length !== input?.length;
      const isLong = simulation.steps > limit;
      const { rest = '' } = context.stdin;
      if (consumes && isLong && isKnown(rest) && rest !== '') context.stdin.rest = anyOf(linesOf(rest));
      if (consumes) continue;
      if (isLast || states.every((after) => before.some((earlier) => alike(earlier, after)))) break;
      if (simulation.forks > forks) unsure++;
      isLast = unsure >= MOST_UNSURE_ROUNDS || isLong;
      if (isLast) states = [[...before, ...states].reduce((a, b) => join(a, b, simulation.holes))];
    }
    return done.length > 0 ? done : states;
  }
}

import type * as IR from '../../ir/nodes.ts';
import { lastName } from '../syntax.ts';

/** A text or a number that the caller or a client chose, and an object of theirs, whose own fields are such. */
const [KEY, CARRIER] = [1, 2];

const KEY_TYPE = /(?:Id|ID|Number|Code|Long|Integer)$/;
/** What is looked up by these, such as who is signed in, may be missing too. */
const CLIENT_TYPE = /^(?:Http\w*(?:Request|Session)|Principal|Authentication)$/;
const READS_INPUT = /^(?:getParameter|getHeader|getenv|readLine|next(?:Line|Int|Long))$/;
const CONVERTS = /^(?:trim|strip|to[A-Z]\w*|sub[sS]tring|split|replace\w*|get|orElse\w*|\w+Value|as[A-Z]\w*)$/;
const ASKS_CLIENT = /header|param|cookie|env/i;

/** It gives what a collection holds, so that a look-up of the same finds it. */
export const isNextElement = (node: IR.Expression): boolean =>
  node.kind === 'call' && /^next(?:Element)?$/.test(lastName(node.callee));

function originOfType(type: IR.TypeRef | undefined): number {
  if (type?.primitive) return type.primitive === 'boolean' || type.primitive === 'choice' ? 0 : KEY;
  const name = type?.name ? lastName(type.name) : '';
  return KEY_TYPE.test(name) ? KEY : CLIENT_TYPE.test(name) ? KEY | CARRIER : CARRIER;
}

/**
 * Tells the keys that come from outside a function, and so may match nothing, from those that the program took from its
 * own constants, fields and objects, which it keeps in step with its tables.
 */
export class Keys {
  private readonly origins = new Map<string, number>();

  constructor({ name, parameters }: IR.FunctionIR) {
    // A lambda need not declare its parameters' types.
    for (const { name: parameter, type } of parameters)
      this.origins.set(parameter, type || name ? originOfType(type) : KEY | CARRIER);
  }

  noteAssignment(name: string, value: IR.Expression, type?: IR.TypeRef): void {
    const origin = this.originOf(value);
    this.origins.set(name, (this.origins.get(name) ?? 0) | (origin && type ? originOfType(type) : origin));
  }

  noteLoop({ variable, iterable }: IR.Each): void {
    this.origins.set(variable.name, this.originOf(iterable) ? KEY | CARRIER : 0);
  }

  mayMatchNothing(call: IR.Call): boolean {
    return this.isGivenKey(call) || (call.arguments.length > 0 && ASKS_CLIENT.test(lastName(call.callee)));
  }

  private isGivenKey(call: IR.Call): boolean {
    return call.arguments.some(({ value }) => this.originOf(value) & KEY);
  }

  private originOf(node: IR.Expression): number {
    switch (node.kind) {
      case 'name':
        return this.origins.get(node.name) ?? 0;
      case 'cast':
        return this.originOf(node.value);
      case 'index':
        return this.originOf(node.object);
      case 'member':
        return this.originOf(node.object) & CARRIER ? KEY : 0;
      case 'binary':
        return this.originOf(node.left) | this.originOf(node.right);
      case 'conditional':
        return this.originOf(node.consequent) | this.originOf(node.alternate);
      case 'template':
        return node.parts.some((part) => this.originOf(part)) ? KEY : 0;
      case 'call': {
        const name = lastName(node.callee);
        const receiver = node.callee.kind === 'member' ? this.originOf(node.callee.object) : 0;
        const isTaken = receiver & CARRIER ? !isNextElement(node) : receiver && CONVERTS.test(name);
        return isTaken || READS_INPUT.test(name) || this.isGivenKey(node) ? KEY : 0;
      }
      default:
        return 0;
    }
  }
}

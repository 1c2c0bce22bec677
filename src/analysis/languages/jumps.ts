import type * as IR from '../ir/nodes.ts';

/** One statement of a block, lowered, with the label that a `goto` may name. */
export interface Labelled {
  label?: IR.Span & { name: string };
  body: IR.Statement[];
}

const forward = (name: string) => `%to ${name}`;
const backward = (name: string) => `%back ${name}`;

/** The `goto` statements of one function, as jumps out of a block or round a loop. */
export class Jumps {
  private readonly passed = new Set<string>();
  private readonly used = new Set<string>();

  /** Call it for a label before lowering what follows it. */
  pass(name: string): void {
    this.passed.add(name);
  }

  goTo(name: string, { start, end }: IR.Span): IR.Statement {
    const isBackward = this.passed.has(name);
    const label = isBackward ? backward(name) : forward(name);
    this.used.add(label);
    return { kind: isBackward ? 'continue' : 'break', start, end, label, synthetic: true };
  }

  arrange(parts: Labelled[]): IR.Statement[] {
    let body: IR.Statement[] = [];
    for (const [position, { label, body: own }] of parts.entries()) {
      if (label && this.used.has(forward(label.name))) {
        const start = body[0]?.start ?? label.start;
        body = [{ kind: 'block', start, end: label.start, label: forward(label.name), body, synthetic: true }];
      }
      if (label && this.used.has(backward(label.name))) {
        const rest = this.arrange([{ body: own }, ...parts.slice(position + 1)]);
        const span = { start: label.start, end: rest.at(-1)?.end ?? label.end, synthetic: true };
        return [
          ...body,
          { kind: 'loop', ...span, label: backward(label.name), body: [...rest, { kind: 'break', ...span }] },
        ];
      }
      for (const statement of own) body.push(statement);
    }
    return body;
  }
}

import {
  createScanner,
  getNodeValue,
  parseTree,
  printParseErrorCode,
  visit,
  type Node,
  type ParseError,
} from 'jsonc-parser';

export type JsonPath = readonly (string | number)[];

const BYTE_ORDER_MARK = '\uFEFF';

/** Like `JSON.parse`, takes the last of two properties with one name. */
function childOf(parent: Node | undefined, key: string | number): Node | undefined {
  if (typeof key === 'number') return parent?.type === 'array' ? parent.children?.[key] : undefined;
  if (parent?.type !== 'object') return undefined;
  return parent.children?.findLast((property) => property.children?.[0]?.value === key)?.children?.[1];
}

const endOf = (node: Node) => node.offset + node.length;

/**
 * JSON with comments, edited as text. An edit touches nothing around it, and removing what was added gives back the
 * same bytes. jsonc-parser's own `modify` reformats the neighbouring lines and drops comments.
 */
export class JsonText {
  private readonly mark: string;
  private readonly newline: string;
  private readonly indentUnit: string;
  private body: string;
  private root: Node;

  /** Throws a `SyntaxError` that names the line. */
  constructor(text: string) {
    this.mark = text.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : '';
    this.body = text.slice(this.mark.length);
    this.newline = text.includes('\r\n') ? '\r\n' : '\n';
    this.indentUnit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
    this.root = this.parse();
  }

  get text(): string {
    return this.mark + this.body;
  }

  get hasByteOrderMark(): boolean {
    return this.mark !== '';
  }

  get hasComments(): boolean {
    return this.comments().length > 0;
  }

  get(path: JsonPath): unknown {
    const node = this.find(path);
    return node && getNodeValue(node);
  }

  /** Whether there is an object or a list at `path` with nothing in it, not even a comment. */
  isEmpty(path: JsonPath): boolean {
    const node = this.find(path);
    return node !== undefined && /^[[{]\s*[\]}]$/.test(this.body.slice(node.offset, endOf(node)));
  }

  /** Replaces a value, or adds it at the end of its object or list, which is created if need be. */
  set(path: JsonPath, value: unknown): void {
    const node = this.find(path);
    if (node) return this.splice(node.offset, endOf(node), this.format(value, this.indentAt(node.offset)));
    const key = path.at(-1) ?? '';
    const parent = this.find(path.slice(0, -1));
    if (!parent) return this.set(path.slice(0, -1), typeof key === 'number' ? [value] : { [key]: value });

    const outer = this.indentAt(parent.offset);
    const indent = outer + this.indentUnit;
    const label = typeof key === 'number' ? '' : `${JSON.stringify(key)}: `;
    const addition = this.newline + indent + label + this.format(value, indent);
    const last = parent.children?.at(-1);
    const close = endOf(parent) - 1;
    const contentEnd = this.body.slice(0, close).trimEnd().length;
    if (last) this.splice(endOf(last), contentEnd, `,${this.body.slice(endOf(last), contentEnd)}${addition}`);
    else this.splice(contentEnd, close, addition + this.newline + outer);
  }

  remove(path: JsonPath): void {
    const node = this.find(path);
    const item = node?.parent?.type === 'property' ? node.parent : node;
    const parent = item?.parent;
    if (!item || !parent?.children) return;
    const siblings = parent.children;
    const commaFollows = item === siblings.at(-1) ? siblings.at(-2) : item;
    const before = this.body.slice(0, item.offset).trimEnd();
    // The line break after a line comment has to stay, unless another one follows.
    const keepsSpace =
      this.isInLineComment(before.length - 1) && !/^\s*?,?[ \t]*\r?\n/.test(this.body.slice(endOf(item)));
    const cuts: [number, number][] = [[keepsSpace ? item.offset : before.length, endOf(item)]];
    if (commaFollows) {
      const comma = this.nextTokenAt(endOf(commaFollows));
      cuts.push([comma, comma + 1]);
    }
    for (const [start, end] of cuts.toSorted(([a], [b]) => b - a)) {
      this.body = this.body.slice(0, start) + this.body.slice(end);
    }
    this.root = this.parse();
    const parentPath = path.slice(0, -1);
    if (this.isEmpty(parentPath)) this.set(parentPath, parent.type === 'array' ? [] : {});
  }

  private parse(): Node {
    const errors: ParseError[] = [];
    const root = parseTree(this.body, errors);
    const [first] = errors;
    if (root && !first) return root;
    const line = this.body.slice(0, first?.offset).split('\n').length;
    const cause = first ? printParseErrorCode(first.error).replace(/\B[A-Z]/g, ' $&') : 'value expected';
    throw new SyntaxError(`line ${line}: ${cause.toLowerCase()}`);
  }

  private find(path: JsonPath): Node | undefined {
    return path.reduce<Node | undefined>(childOf, this.root);
  }

  private comments(): { start: number; end: number }[] {
    const found: { start: number; end: number }[] = [];
    visit(this.body, { onComment: (start, length) => void found.push({ start, end: start + length }) });
    return found;
  }

  private isInLineComment(offset: number): boolean {
    return this.comments().some(({ start, end }) => start <= offset && offset < end && this.body[start + 1] === '/');
  }

  private nextTokenAt(offset: number): number {
    const scanner = createScanner(this.body, true);
    scanner.setPosition(offset);
    scanner.scan();
    return scanner.getTokenOffset();
  }

  private indentAt(offset: number): string {
    return /^[ \t]*/.exec(this.body.slice(this.body.lastIndexOf('\n', offset) + 1))?.[0] ?? '';
  }

  private format(value: unknown, indent: string): string {
    return JSON.stringify(value, null, this.indentUnit).replaceAll('\n', this.newline + indent);
  }

  private splice(start: number, end: number, text: string): void {
    this.body = this.body.slice(0, start) + text + this.body.slice(end);
    this.root = this.parse();
  }
}

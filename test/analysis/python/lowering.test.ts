import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { Language, Parser } from 'web-tree-sitter';
import { walk } from '../../../src/analysis/ir/walk.ts';
import { language } from '../../../src/analysis/languages/python/language.ts';
import { loadGrammar } from '../../../src/analysis/languages/tree-sitter.ts';
import { distFile } from '../../../src/core/package.ts';

const frontEnd = await language.load();
const lower = (text) => frontEnd.lower('app.py', text);
const valueOf = (source) => lower(`x = ${source}`).main.body[0].expression.value;

function kindsIn(body) {
  const kinds = [];
  walk(body, (node) => void kinds.push(node.kind));
  return kinds;
}

test("the copied tree has the nodes, fields and offsets that tree-sitter's own API gives", async () => {
  const text = `# é😀\nasync def f(a, *, b="😀é"):\n    return ${'['.repeat(40)}a not in b${']'.repeat(40)}  # end\n`;
  const { root } = (await loadGrammar('python'))(text);
  const grammar = await Language.load(readFileSync(distFile('grammars/python.wasm')));
  const expected = (node, field) => ({
    type: node.type,
    field,
    start: node.startIndex,
    end: node.endIndex,
    children: node.children.flatMap((child, position) =>
      child.isNamed && child.type !== 'comment' ? expected(child, node.fieldNameForChild(position) ?? undefined) : [],
    ),
  });
  expect(root).toMatchObject(expected(new Parser().setLanguage(grammar).parse(text).rootNode, undefined));
  expect(root.children[0].tokens.map(({ type }) => type)).toEqual(['async', 'def', ':']);
});

test.each([
  ['def f(:\n    pass\n', /Expected|Unexpected/],
  ['x = (1,\n', /Expected|Unexpected/],
  ['def f():\nreturn 1\n', /indented block/],
  ['x = 1\n    y = 2\n', /indentation/],
  ['try:\n    a()\nb()\n', /except or finally/],
])('refuses %j', (text, error) => expect(lower(text).error).toMatch(error));

test('CRLF, a byte-order mark and no final newline change nothing', () => {
  const text = 'import os\n\ndef f(a):\n    b = """x\ny""" + \\\n  a\n    return b\n';
  const shape = (source) => JSON.stringify(lower(source).main, (key, value) => (/^(start|end)$/.test(key) ? 0 : value));
  expect(shape(`\uFEFF${text.trim().replaceAll('\n', '\r\n')}`)).toBe(shape(text));
});

describe('expressions', () => {
  test.each([
    [String.raw`'a\n\x41\q' "b"`, 'a\nA\\qb'],
    [String.raw`r'a\n'`, 'a\\n'],
    ["f'{{a}}'", '{a}'],
    ['-0x1_0', -16],
    ['None', null],
  ])('%s is a constant', (source, value) => expect(valueOf(source)).toMatchObject({ kind: 'literal', value }));

  test.each([
    ["f'a{b}c'", { kind: 'template', parts: [{ value: 'a' }, { name: 'b' }, { value: 'c' }] }],
    ['1 < a <= 3', { operator: 'and', left: { operator: 'less' }, right: { operator: 'lessOrEqual' } }],
    ['a is not None', { operator: 'notSame' }],
    ['a[:2]', { kind: 'slice', from: undefined, to: { value: 2 } }],
    ['a if b else c', { test: { name: 'b' }, consequent: { name: 'a' }, alternate: { name: 'c' } }],
    ['isinstance(a, B)', { operator: 'instance' }],
    ["getattr(a, 'b')", { kind: 'member', name: 'b' }],
    ['f(*a, b=1, **c)', { arguments: [{ spread: 'list' }, { name: 'b' }, { spread: 'record' }] }],
  ])('%s', (source, shape) => expect(valueOf(source)).toMatchObject(shape));
});

test('variables belong to the scope that Python gives them', () => {
  const file = lower(`
def outer(a):
    global total
    total = [a for a in a]
    def inner():
        nonlocal a
        a = b = 1
`);
  const localsOf = (key) => file.functions.find((each) => each.key === key).locals.filter((name) => name[0] !== '%');
  expect(localsOf('<main>').toSorted()).toEqual(['outer', 'total']);
  expect(localsOf('outer')).toEqual(['a', 'a#3', 'inner']);
  expect(localsOf('outer/inner')).toEqual(['b']);
});

test('a class has methods with roles, and typed fields', () => {
  const [order] = lower(`
Size = Annotated[int, Field(gt=0)]
class Order(Base, metaclass=Meta):
    size: Size | None
    kind: Literal["a"] = "a"
    def __init__(self, note: "Note | None", *, tags: list[str]): ...
    @property
    def total(self): return 1
    @staticmethod
    def make(a): pass
`).classes;
  expect(order.bases).toMatchObject([{ name: 'Base' }]);
  expect(order.fields).toMatchObject([
    { type: { primitive: 'number', nullable: true }, decorators: [{ kind: 'call' }] },
    { type: { primitive: 'choice' } },
  ]);
  const parameters = [{ type: { name: { name: 'Note' }, nullable: true } }, { keywordOnly: true }];
  expect(order.methods).toMatchObject([
    { role: 'constructor', function: { receiver: 'self', parameters } },
    { role: 'getter', function: { decorators: undefined } },
    { static: true, function: { receiver: undefined, parameters: [{ name: 'a' }] } },
  ]);
});

test('imports say when they may not run', () => {
  const { imports } = lower(`
import a.b
if TYPE_CHECKING:
    from ..c import D
try:
    import e
except ImportError:
    pass
def f():
    from . import g
`);
  expect(imports).toMatchObject([
    { specifier: 'a.b', typeOnly: false, lazy: false, optional: false },
    { specifier: '..c', names: [{ name: 'D' }], typeOnly: true },
    { specifier: 'e', optional: true },
    { specifier: '.', lazy: true },
  ]);
});

test('with, match and assert become shared statements', () => {
  const { main } = lower(`
with a() as (b, c), d():
    assert b
match b:
    case "x" | "y": one()
    case [first, *rest] if first: two()
    case _: three()
`);
  const counts = (kind) => kindsIn(main.body).filter((each) => each === kind).length;
  expect([counts('using'), counts('if'), counts('throw'), counts('call')]).toEqual([2, 3, 1, 6]);
  expect(main.locals).toEqual(expect.arrayContaining(['b', 'c', 'first', 'rest']));
});

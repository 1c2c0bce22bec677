import { describe, expect, test } from 'vitest';
import { definedWords } from '../../../src/analysis/languages/c/defined-words.ts';
import { preprocess } from '../../../src/analysis/languages/c/preprocessor/preprocess.ts';
import { tokenize } from '../../../src/analysis/languages/c/preprocessor/tokens.ts';
import { createResolver } from '../../../src/analysis/languages/c/resolver.ts';
import { analyzeFiles } from '../support.ts';
import { programsIn } from '../twins.ts';

const expanded = (source: string) =>
  preprocess(tokenize(source), new Map(), { isCpp: false })
    .tokens.map(({ text }) => text)
    .join(' ');

describe('the preprocessor', () => {
  test.each([
    ['arguments, which are expanded first', '#define TWICE(x) x + x\n#define N 2\nTWICE(TWICE(N))', '2 + 2 + 2 + 2'],
    ['a macro that names itself', '#define size size + 1\nsize', 'size + 1'],
    ['# and ##', '#define GET(n) get_##n(#n)\nGET(id)', 'get_id ( "id" )'],
    ['remaining arguments', '#define LOG(f, ...) p(f, ##__VA_ARGS__)\nLOG(a) LOG(a, b, c)', 'p ( a ) p ( a , b , c )'],
    ['a macro that gives the name of another', '#define F G\n#define G(x) x\nF(1)', '1'],
    ['a space before the parenthesis', '#define A (x)\nA', '( x )'],
    ['continued lines and comments', '#define A 1 \\\r\n + /* x\n */ 2 // y\nA "// z"', '1 + 2 "// z"'],
    ['#undef', '#define A 1\nA\n#undef A\nA', '1 A'],
    ['#if 0, whatever is in it', "#if 0\nit's {\n#else\nint a;\n#endif", 'int a ;'],
    ['both branches of whole declarations', '#ifdef X\nint a;\n#else\nint b;\n#endif', 'int a ; int b ;'],
    [
      'the usual branch of a part of one',
      'int a =\n#if defined(_WIN32) || V > 2\n1\n#elif __linux__\n2\n#else\n3\n#endif\n;',
      'int a = 2 ;',
    ],
    [
      "each branch's own macros",
      '#ifdef X\n#define A 1\nint a = A;\n#else\n#define A 2\n#endif\nint b = A;',
      'int a = 1 ; int b = 2 ;',
    ],
    [
      'branches in a function',
      'void f() {\n#ifndef X\na();\n#endif\n}',
      'void f ( ) { if ( ! __configured ( "X" ) ) { a ( ) ; } }',
    ],
  ])('%s', (_, source, result) => expect(expanded(source)).toBe(result));

  test('macros that double at each level are refused', async () => {
    const levels = Array.from({ length: 40 }, (_, level) => `#define A${level + 1} A${level} A${level}`);
    const { notVerified } = await analyzeFiles({ 'big.c': `${levels.join('\n')}\nint a = A40;\n` });
    expect(notVerified).toMatchObject([{ path: 'big.c', cause: 'too-complex' }]);
  });
});

describe('macros from headers that are not in the project', () => {
  const fault = 'free(p); free(p);';
  test.each([
    ['a.c', `API int f(char *p) { ${fault} }`],
    ['a.c', `static int WINAPI_CALL f(IN char *p UNUSED) { ${fault} }`],
    ['a.c', `BEGIN_DECLS\nREGISTER(a, struct b, <)\nvoid f(char *p) { ${fault} }\nEND_DECLS`],
    ['a.c', `struct s { TAILQ_ENTRY(s) link; } PACKED;\nvoid f(char *p) { TAILQ_FOREACH(e, &all, link) { ${fault} } }`],
    ['a.c', `void f(char *p) { struct s *s = container_of(p, struct s, link); printf("%" PRIu64 "\\n", 1); ${fault} }`],
    ['a.c', `__attribute__((cold)) void f(char *p) { asm volatile ("nop" ::: "memory"); ${fault} }`],
    ['a.c', `#define f(p) do { } while (0)\nvoid f(char *p) { ${fault} }`],
    ['a.c', `int f(p) char *p; { ${fault} }`],
    ['a.c', `#ifdef __APPLE__\nvoid f(char *p) {\n#ifdef A\nif (a) {\n#else\nif (b) {\n#endif\n${fault} } }\n#endif`],
    [
      'a.cc',
      `class EXPORT A { int n GUARDED_BY(m); [[nodiscard]] int operator()(char *p) const LOCKS(m) { ${fault} } };`,
    ],
    ['a.cc', `CASE(Suite, Name) { char *p = make(); ${fault} }\nBENCHMARK(Name)->Arg(1);`],
    [
      'a.cc',
      `struct A { void (A::*step)(int); void f(char *p) { (this->*step)(1); auto **all = new A*[2]; ${fault} } };`,
    ],
    ['a.h', `struct A { int fd = 0; void f(char *&p) { ${fault} } };`],
    ['a.cc', `void f(char *p) { g(p ? (n = 1, &n) : nullptr); ${fault} }`],
    [
      'a.h',
      `#ifdef __cplusplus\nextern "C" {\n#endif\nstatic inline void f(char *new, char *p) { ${fault} }\n#ifdef __cplusplus\n}\n#endif`,
    ],
  ])('%s: %s', async (path, code) => {
    const { findings, notVerified } = await analyzeFiles({ [path]: code });
    expect(notVerified).toEqual([]);
    expect(findings.map(({ rule }) => rule)).toEqual(['double-free']);
  });
});

test('a syntax error is reported at its line, and the other functions are still analysed', async () => {
  const { findings, notVerified } = await analyzeFiles({
    'a.c': '#define A 1\n\nint f(void) { return A + ; }\nvoid g(char *p) { free(p); free(p); }\n',
  });
  expect(notVerified).toMatchObject([{ cause: 'syntax-error', detail: expect.stringContaining('line 3') }]);
  expect(findings).toMatchObject([{ rule: 'double-free', line: 4 }]);
});

test("a change to a header's macro changes the files that use it", async () => {
  const project = (body: string) => ({
    'drop.h': `#define DROP(p) ${body}\n`,
    'a.c': '#include "drop.h"\nvoid f(char *p) { DROP(p); free(p); }\n',
  });
  expect((await analyzeFiles(project('puts(p)'))).findings).toEqual([]);
  expect((await analyzeFiles(project('free(p)'))).findings).toMatchObject([{ rule: 'double-free', path: 'a.c' }]);
});

test.each([
  ['util.h', 'src/net/a.c', 'src/net/util.h'],
  ['util.h', 'src/b.c', 'src/net/util.h'],
  ['util.h', 'tools/x/a.c', 'tools/util.h'],
  ['../net/util.h', 'src/db/a.c', 'src/net/util.h'],
  ['<app/api.h>', 'src/a.c', 'include/app/api.h'],
  ['<time.h>', 'src/a.c', undefined],
  ['config.h', 'src/a.c', undefined],
])('%s in %s is %s', (specifier, importer, path) => {
  const paths = ['include/app/api.h', 'src/net/time.h', 'src/net/util.h', 'tools/util.h'];
  const resolver = createResolver({ paths, has: (each) => paths.includes(each) });
  expect(resolver.resolve(specifier, importer)).toMatchObject(path ? { kind: 'file', path } : { kind: 'library' });
});

test('the quick scan finds definitions, by their full names, and no uses', () => {
  const words = [
    ...definedWords(
      'int count = 1;\nint used(void);\nnamespace a { struct B : C {};\nint B::get() { return other(); }\nchar *\nmake(int n)\n{ }\n}',
    ),
  ];
  expect(words).toEqual(expect.arrayContaining(['count()', 'B', 'C', 'a::make()']));
  expect(words.filter((word) => /used|other/.test(word))).toEqual([]);
});

describe('rules that all languages share', () => {
  const { twin, sound } = programsIn('main.c');
  twin(481, 'an assignment for a comparison', 'int f(int role) { if (role «=¦==» 2) return 1; return 0; } ◀');
  twin(571, 'a test that always holds', 'enum { A, B };\nint f(int k) { return k != A «||¦&&» k != B; } ◀');
  twin(
    295,
    'a certificate that is not checked',
    'void f(CURL *c) { curl_easy_setopt(c, CURLOPT_SSL_VERIFYPEER, «0L¦1L»); } ◀',
  );
  sound(
    'what macros write, labels, and a counter that a callee moves',
    `#define KINDS(X) X(1) X(2)
#define CASE(n) case n: return #n;
const char *name(int k) { switch (k) { KINDS(CASE) } return 0; }
int f(const char *p, const char *end) {
again:
  while (p < end) step(&p);
  if (retry()) goto again;
  if (failed()) goto fail;
  return 0;
fail:
  SetLastError(5);
  return -1;
}`,
  );

  test('an include that crosses a boundary, and a cycle of headers', async () => {
    const forbid = [
      { from: { name: 'core', paths: ['core/**'] }, to: [{ name: 'ui', paths: ['ui/**'] }], packages: [] },
    ];
    const files = {
      'core/a.h': '#pragma once\n#include "ui/b.h"\n',
      'ui/b.h': '#pragma once\n#include "../core/a.h"\n',
    };
    const { findings } = await analyzeFiles(files, { architecture: { forbid, cycles: 'forbid' } });
    expect(findings.map(({ rule, path }) => `${rule} ${path}`)).toEqual([
      'forbidden-import core/a.h',
      'import-cycle core/a.h',
      'import-cycle ui/b.h',
    ]);
  });
});

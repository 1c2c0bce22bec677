import type { AnalysisRule } from '../rule.ts';
import { defineRule } from '../rules/define.ts';
import { spelled } from '../rules/syntax.ts';
import { faultsIn, type PlacedFault } from './faults.ts';
import type { FaultKind } from './run.ts';
import type { Absence } from './store.ts';

interface MemoryRule extends Pick<AnalysisRule, 'id' | 'severity' | 'cwe' | 'summary' | 'details' | 'fix'> {
  kind: FaultKind;
  /** The body of a function that is given `const char *text`. */
  example: [bad: string, good: string];
  describe(this: void, fault: PlacedFault): string;
}

const inFunction = (body: string) => `char *run(const char *text) {\n${body.replaceAll(/^/gm, '  ')}\n}`;

function memoryRule({ kind, example: [bad, good], describe, ...rule }: MemoryRule): AnalysisRule {
  return {
    ...defineRule({ ...rule, examples: { language: 'c', bad: [inFunction(bad)], good: [inFunction(good)] } }),
    languages: ['c'],
    checkFile(context) {
      for (const fault of context.isTest ? [] : faultsIn(context)) {
        if (fault.kind === kind)
          context.report(fault.place, { message: describe(fault), path: fault.path, trace: fault.trace });
      }
    },
  };
}

const pointer = ({ subject, callee }: PlacedFault) =>
  subject && !subject.startsWith('%') && !callee ? spelled(subject) : 'a pointer';
const user = ({ callee }: PlacedFault) => (callee ? spelled(`${callee}()`) : 'This');

function describeNull(fault: PlacedFault): string {
  const { kind, giver } = fault.cause as Absence;
  const reasons = {
    assigned: 'is still null on one way here',
    tested: 'an earlier test shows may be null',
    returned: `is null when ${spelled(`${giver}()`)} finds nothing or fails`,
    allocation: `is null when ${spelled(`${giver}()`)} runs out of memory`,
  };
  return `${user(fault)} reads or writes through ${pointer(fault)}, which ${reasons[kind]}.`;
}

export const rules = [
  memoryRule({
    id: 'use-after-free',
    kind: 'freed-use',
    severity: 'critical',
    cwe: 416,
    summary: 'Memory is used after it was freed',
    details:
      '`free`, `delete`, `realloc`, `fclose`, `unique_ptr::reset`, erasing an iterator and growing a vector all count, ' +
      'in any function or file. A function that frees only on the last reference passes.',
    fix: 'Finish with the memory before freeing it, or copy what is still needed first.',
    example: [
      'char *copy = strdup(text);\nif (!copy) return NULL;\nfree(copy);\nputs(copy);\nreturn NULL;',
      'char *copy = strdup(text);\nif (!copy) return NULL;\nputs(copy);\nfree(copy);\nreturn NULL;',
    ],
    describe: (fault) => `${user(fault)} uses ${pointer(fault)} after its memory was freed.`,
  }),
  memoryRule({
    id: 'double-free',
    kind: 'second-free',
    severity: 'critical',
    cwe: 415,
    summary: 'Memory is freed twice',
    details:
      'Both frees are on one way through the code, in any function or file. Setting the pointer to null in between passes.',
    fix: 'Let one place own the memory, or set the pointer to null when it is freed.',
    example: [
      'char *copy = strdup(text);\nif (puts(text) < 0) free(copy);\nfree(copy);\nreturn NULL;',
      'char *copy = strdup(text);\nputs(text);\nfree(copy);\nreturn NULL;',
    ],
    describe: (fault) => `${user(fault)} frees ${pointer(fault)} a second time.`,
  }),
  memoryRule({
    id: 'null-pointer',
    kind: 'null-use',
    severity: 'high',
    cwe: 476,
    summary: 'A pointer that may be null is dereferenced',
    details:
      'The null must be shown by the code: an assignment, a test that does not end the branch, a function of the project ' +
      'that returns it, or a library call such as `fopen` or `getenv`. A pointer that is only not known passes.',
    fix: 'Test the pointer first, and leave the function or branch when it is null.',
    example: [
      'FILE *file = fopen("log", "a");\nfputs(text, file);\nfclose(file);\nreturn NULL;',
      'FILE *file = fopen("log", "a");\nif (!file) return NULL;\nfputs(text, file);\nfclose(file);\nreturn NULL;',
    ],
    describe: describeNull,
  }),
  memoryRule({
    id: 'unchecked-allocation',
    kind: 'unchecked-allocation',
    severity: 'low',
    cwe: 690,
    summary: 'The result of an allocation is used without a test',
    details:
      '`malloc`, `calloc`, `realloc` and `strdup` give null when memory runs out. A wrapper that ends the program then passes.',
    fix: 'Test the result for null before using it.',
    example: [
      'char *mark = malloc(2);\nmark[0] = text[0];\nreturn mark;',
      'char *mark = malloc(2);\nif (mark) mark[0] = text[0];\nreturn mark;',
    ],
    describe: describeNull,
  }),
  memoryRule({
    id: 'buffer-overflow',
    kind: 'overflow',
    severity: 'critical',
    cwe: 120,
    summary: 'A copy can write past the end of its buffer',
    details:
      "The buffer's size must be known, and the amount either sure to be larger or chosen by untrusted data: `gets`, " +
      '`strcpy`, `strcat`, `sprintf`, `scanf`, `memcpy` and their like. Data whose length has been tested against the size passes.',
    fix: 'Compare the length with the size of the buffer first, or use `snprintf` with `sizeof` the buffer.',
    example: [
      'char name[32];\nconst char *user = getenv("USER");\nif (user) strcpy(name, user);\nreturn NULL;',
      'char name[32];\nconst char *user = getenv("USER");\nif (user) snprintf(name, sizeof name, "%s", user);\nreturn NULL;',
    ],
    describe: ({ subject }) => subject,
  }),
  memoryRule({
    id: 'unclosed-file',
    kind: 'unclosed',
    severity: 'medium',
    cwe: 772,
    summary: 'A C function leaves a file open',
    details:
      'It is opened by `fopen`, `popen` or `opendir`, and on one way out is neither closed, returned, stored nor passed on. `main` passes.',
    fix: 'Close the file on every way out, as with one `goto` to the end.',
    example: [
      'FILE *file = fopen("log", "a");\nif (!file) return NULL;\nif (fputs(text, file) < 0) return NULL;\nfclose(file);\nreturn NULL;',
      'FILE *file = fopen("log", "a");\nif (!file) return NULL;\nfputs(text, file);\nfclose(file);\nreturn NULL;',
    ],
    describe: () => 'A file that this function opened is still open when it returns.',
  }),
  memoryRule({
    id: 'dangling-pointer',
    kind: 'dangling',
    severity: 'high',
    cwe: 562,
    summary: 'A function returns the address of its own variable',
    details: 'The variable is gone when the function returns. A `static` one passes.',
    fix: 'Allocate the memory, or let the caller pass a buffer.',
    example: [
      'char line[80];\nsnprintf(line, sizeof line, "[%s]", text);\nreturn line;',
      'char line[80];\nsnprintf(line, sizeof line, "[%s]", text);\nreturn strdup(line);',
    ],
    describe: () => "This returns the address of one of the function's own variables.",
  }),
];

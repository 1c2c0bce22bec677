/** What the C library's functions do with their pointers. */
import type { Call, Cast } from '../ir/nodes.ts';
import { expand } from '../models/library.ts';
import {
  checkRoom,
  chosenValue,
  conversionsIn,
  examine,
  lengthOf,
  longestOf,
  newText,
  printedLength,
  textAt,
} from './buffers.ts';
import { checkLive, checkUse, free, nameOf, releaseOf } from './checks.ts';
import { isTrue } from './conditions.ts';
import { END, type Run } from './run.ts';
import { type Absence, Block, Cell, numberValue, pointerTo, rangeValue, Value } from './store.ts';

export interface Use {
  run: Run;
  node: Call;
  name: string;
  values: Value[];
}

interface Model {
  /** The arguments that must point to live memory. */
  uses?: number[];
  /** The argument that is a format for `printf`. */
  format?: number;
  /** It gives the same answer for the same arguments. */
  isPure?: boolean;
  run?(use: Use, first: Value, second: Value, third: Value): Value | void;
}

const holder = ({ node }: Use, position: number) => node.arguments[position]?.value;

function mayBeNull({ run, node, name }: Use, pointer: Value, kind: Absence['kind'] = 'returned'): Value {
  pointer.low = 0;
  pointer.absence = run.watch({ ...run.cause(node, `${name}() may give null`), kind, giver: name });
  return pointer;
}

function allocate(use: Use, size?: Value): Value {
  const cell = new Cell(new Block(true));
  cell.size = size;
  return use.name.startsWith('operator') ? pointerTo(cell) : mayBeNull(use, pointerTo(cell), 'allocation');
}

const input = ({ run, node }: Use) => run.input(node);

/** Writes `count` bytes through an argument, and leaves a text of this length there. */
function write(use: Use, position: number, count: Value | undefined, length?: Value): void {
  const { run, node, values } = use;
  const pointer = values[position];
  if (!pointer) return;
  const cell = pointer.pointee;
  if (count) checkRoom(run, cell, count, node, nameOf(holder(use, position)));
  run.memory.overwrite(cell);
  if (length) run.memory.setText(cell, length);
}

/** The length of a copy, as far as it can lead to an overflow. */
function copiedLength({ run }: Use, source: Value, limit = Infinity): Value {
  const [length, longest] = [lengthOf(run, source), longestOf(run, source)];
  if (limit === Infinity && (longest?.most === length.most || !length.root.chosen)) return length;
  return chosenValue(longest?.cause, 0, Math.min(longest?.most ?? Infinity, limit));
}

function append(use: Use, target: Value, source: Value, limit?: number): void {
  const [before, added] = [longestOf(use.run, target), copiedLength(use, source, limit)];
  const chosen = added.root.chosen ?? (added.constant === undefined ? undefined : before?.cause);
  const most = (before?.most ?? 0) + added.most;
  const isExact = before && !before.cause && added.constant !== undefined;
  const length = isExact ? numberValue(most) : chosenValue(chosen, 0, chosen ? most : Infinity);
  write(use, 0, length.plus(1), length);
}

/** `&variable`, under any casts. */
const isAddress = ({ address, bytes, value }: Cast): boolean =>
  address ? bytes === undefined && value.kind === 'name' : value.kind === 'cast' && isAddress(value);

/** `read` and its like fill a buffer with up to `size` bytes, and give their number. */
function receive(use: Use, position: number, size: Value | undefined): Value {
  const [cause, most] = [input(use), size?.constant];
  write(use, position, size, chosenValue(most === undefined ? undefined : cause, 0, (most ?? Infinity) - 1));
  const block = use.values[position]?.pointee.block;
  if (block) block.input = cause;
  const variable = holder(use, position);
  // A number that is wider than a byte.
  if (variable?.kind === 'cast' && isAddress(variable) && most !== 1 && block)
    use.run.memory.store(use.values[position]?.pointee ?? new Cell(block), chosenValue(cause, 0, 0xffff));
  const count = chosenValue(most === undefined ? undefined : cause, -1, most ?? Infinity);
  count.isReceived = most !== undefined;
  return count;
}

function scan(use: Use, position: number, source: ReturnType<typeof longestOf>): void {
  const { conversions } = conversionsIn(use.values[position]?.literal ?? '', true);
  for (const pointer of use.values.slice(position + 1)) use.run.memory.overwrite(pointer.pointee);
  for (const { type, width = Infinity, argument } of conversions) {
    if (type !== 's' && !type.startsWith('[')) continue;
    const length = chosenValue(source?.cause, 0, Math.min(width, source?.most ?? Infinity));
    write(use, position + 1 + argument, length.plus(1), length);
  }
}

/** A pointer to somewhere in a text. */
function search(use: Use, text: Value, sought: Value): Value {
  const found = pointerTo(text.pointee.element(new Value('result')));
  found.pointee.isFound = true;
  found.pointee.isSeparator =
    sought.constant !== 10 && sought.constant !== 13 && !/^[\r\n]+$/.test(sought.literal ?? '');
  const isSure = text.literal !== undefined || sought.constant === 0;
  // In a text that the program itself made, it may be known to be there.
  const isInput = !isSure && (textAt(use.run, text.pointee).length.root.chosen ?? text.pointee.block.input);
  const absence = isInput ? mayBeNull(use, found).absence : undefined;
  if (absence) absence.needsInput = true;
  found.low = 0;
  return found;
}

const MODELS: Record<string, Model> = {
  '{exit, _exit, _Exit, quick_exit, abort, terminate, {, v}err{, x}, {, sig, _}longjmp, pthread_exit, __builtin_{trap, unreachable}}':
    {
      run() {
        throw END;
      },
    },
  assert: {
    run({ run, node }, condition) {
      if (!isTrue(run, condition, node)) throw END;
    },
  },
  '{malloc, operator new[]}': { run: (use, size) => allocate(use, size) },
  calloc: {
    run: (use, count, size) => allocate(use, size.constant === 1 ? count : count.constant === 1 ? size : undefined),
  },
  '{strdup, _strdup, strndup, wcsdup}': {
    uses: [0],
    run(use, source, limit) {
      const copy = allocate(use);
      use.run.memory.setText(
        copy.pointee,
        copiedLength(use, source, use.name === 'strndup' ? (limit.constant ?? 0) : Infinity),
      );
      return copy;
    },
  },
  'operator new': {
    run(use, value) {
      const pointer = allocate(use);
      use.run.memory.store(pointer.pointee, value);
      return pointer;
    },
  },
  '{realloc, reallocarray}': {
    run(use, old) {
      const release = free(use.run, old, use.node, holder(use, 0), 'moved by realloc()');
      const moved = allocate(use);
      if (release) release.unless = moved;
      return moved;
    },
  },
  '{free, operator delete, g_free, sqlite3_free, freeaddrinfo, cJSON_Delete, PQclear}': {
    run: (use, pointer) => void free(use.run, pointer, use.node, holder(use, 0)),
  },
  'string::~string': {
    run: (use, text) => void free(use.run, text, use.node, holder(use, 0), 'the temporary string is destroyed'),
  },
  '{fclose, pclose, closedir}': {
    run(use, file) {
      if (!releaseOf(file.origin.target)) checkUse(use.run, file, use.node, holder(use, 0));
      free(use.run, file, use.node, holder(use, 0), 'closed');
    },
  },
  '{fopen, popen, opendir}': {
    uses: [0],
    run(use) {
      const { run, node } = use;
      const file = mayBeNull(use, pointerTo(new Cell(new Block(true))));
      if (!run.frame.caller) run.opened.push({ file, cause: run.note(run.cause(node, 'opened')) });
      return file;
    },
  },
  '{gethostbyname, getpwnam, getgrnam}': {
    uses: [0],
    run: (use) => mayBeNull(use, new Value('result')),
  },
  '{fdopen, tmpfile, getpwuid, getgrgid}': { run: (use) => mayBeNull(use, new Value('result')) },
  'cJSON_GetObjectItem{, CaseSensitive}': { isPure: true, run: (use) => mayBeNull(use, new Value('result')) },
  '{getenv, secure_getenv}': {
    isPure: true,
    run: (use) => mayBeNull(use, newText(use.run, chosenValue(input(use), 0, Infinity))),
  },
  '{strchr, strrchr, strstr, strcasestr, strpbrk}': { uses: [0], isPure: true, run: search },
  '{strtok, strtok_r}': {
    run(use, text) {
      const { run } = use;
      checkLive(run, text.origin.target, use.node, holder(use, 0));
      const whole = text.constant === 0 ? run.values.get('strtok') : text;
      if (whole) run.values.set('strtok', whole);
      return whole && search(use, whole, new Value('result'));
    },
  },
  strsep: {
    run({ run }, cursor) {
      const { most = Infinity, cause } = longestOf(run, run.memory.load(cursor.pointee)) ?? {};
      const piece = () => Object.assign(newText(run, chosenValue(cause, 0, most)), { low: 0 });
      run.memory.store(cursor.pointee, piece());
      return piece();
    },
  },
  strlen: { uses: [0], run: ({ run }, text) => lengthOf(run, text) },
  '{strcpy, stpcpy}': {
    uses: [0, 1],
    run(use, target, source) {
      const length = copiedLength(use, source);
      write(use, 0, length.plus(1), length);
      return use.name === 'strcpy' ? target : undefined;
    },
  },
  strcat: { uses: [0, 1], run: (use, target, source) => append(use, target, source) },
  strncat: { uses: [0, 1], run: (use, target, source, limit) => append(use, target, source, limit.constant ?? 0) },
  '{strncpy, strlcpy}': {
    uses: [0, 1],
    run: (use, _, source, size) => write(use, 0, size, copiedLength(use, source, (size.constant ?? 1) - 1)),
  },
  '{memcpy, memmove, memset}': {
    run(use, target, source, count) {
      const { run, node, name } = use;
      // Null is commonly passed with a count of 0.
      const check = (pointer: Value, position: number) =>
        count.mayBe(0) && pointer.origin.absence?.kind !== 'allocation'
          ? checkLive(run, pointer.origin.target, node, holder(use, position))
          : checkUse(run, pointer, node, holder(use, position));
      check(target, 0);
      if (name !== 'memset') check(source, 1);
      const size = holder(use, 2);
      if (
        name !== 'memset' &&
        size?.kind === 'call' &&
        nameOf(size.callee) === 'sizeof' &&
        !source.pointee.block.input &&
        !source.pointee.array
      ) {
        run.memory.duplicate(target.pointee, source.pointee);
        return target;
      }
      write(use, 0, count);
      if (name !== 'memset' && !target.pointee.size) target.pointee.block.input ??= source.pointee.block.input;
      return target;
    },
  },
  sprintf: {
    uses: [0],
    format: 1,
    run(use, _, { literal }) {
      const length = literal === undefined ? undefined : printedLength(use.run, literal, use.values.slice(2));
      write(use, 0, length?.plus(1), length);
    },
  },
  snprintf: {
    format: 2,
    run(use, target, size, { literal }) {
      const length = literal === undefined ? undefined : printedLength(use.run, literal, use.values.slice(3));
      if (!size.mayBe(0) || target.origin.absence?.kind === 'allocation')
        checkUse(use.run, target, use.node, holder(use, 0));
      const most = Math.min(length?.most ?? Infinity, (size.constant ?? Infinity) - 1);
      write(use, 0, size, chosenValue(size.constant === undefined ? undefined : length?.root.chosen, 0, most));
      // Its result tells how long the texts are.
      for (const value of use.values.slice(3)) examine(value.target);
    },
  },
  gets: { uses: [0], run: (use) => write(use, 0, chosenValue(input(use), 1, Infinity)) },
  fgets: { uses: [0, 2], run: (use, _, size) => void receive(use, 0, size) },
  '{getchar, fgetc, getc}': {
    uses: [0],
    run(use) {
      if (use.run.loop) use.run.loop.source ??= { most: Infinity, cause: input(use) };
      return Object.assign(new Value('result'), { isCharacter: true });
    },
  },
  getline: {
    uses: [2],
    run(use, place) {
      const line = newText(use.run, chosenValue(input(use), 0, Infinity));
      line.pointee.block.input = input(use);
      use.run.memory.store(place.pointee, line);
    },
  },
  fread: {
    uses: [0, 3],
    run: (use, _, size, count) =>
      receive(use, 0, size.constant === 1 ? count : count.constant === 1 ? size : undefined),
  },
  'istream::read': { run: (use, _, size) => void receive(use, 0, size) },
  '{read, recv, recvfrom, SSL_read}': {
    run(use, _, buffer, size) {
      checkLive(use.run, buffer.origin.target, use.node, holder(use, 1));
      return receive(use, 1, size);
    },
  },
  scanf: { run: (use) => scan(use, 0, { most: Infinity, cause: input(use) }) },
  fscanf: { uses: [0], run: (use) => scan(use, 1, { most: Infinity, cause: input(use) }) },
  sscanf: { uses: [0], run: (use, text) => scan(use, 1, longestOf(use.run, text)) },
  '{atoi, atol, atoll}': {
    uses: [0],
    run: ({ run }, text) => chosenValue(longestOf(run, text)?.cause, -Infinity, Infinity),
  },
  '{strtol, strtoul, strtoll, strtoull, strtod}': {
    uses: [0],
    run({ run }, text, end) {
      if (end.target) run.memory.overwrite(end.target);
      return chosenValue(longestOf(run, text)?.cause, -Infinity, Infinity);
    },
  },
  '{ntohs, ntohl}': {
    run: ({ name }, value) => chosenValue(value.root.chosen, 0, name === 'ntohs' ? 0xffff : Infinity),
  },
  '{strcmp, strcasecmp}': {
    uses: [0, 1],
    isPure: true,
    run({ run }, first, second) {
      const cells = [first, second].filter(({ literal }) => literal === undefined).map(({ pointee }) => pointee);
      for (const cell of cells) textAt(run, cell);
      return Object.assign(new Value('result'), { ifZero: () => examine(...cells) });
    },
  },
  // An attacker can make it the whole length.
  '{strspn, strcspn}': {
    uses: [0],
    isPure: true,
    run: ({ run }, text) => (longestOf(run, text)?.cause ? lengthOf(run, text) : undefined),
  },
  '{strnlen, wcslen}': { uses: [0], isPure: true, run: (_, text) => examine(text.pointee) },
  '{dynamic_cast, weak_ptr::lock}': { isPure: true, run: (use) => mayBeNull(use, new Value('result')) },

  '{strncmp, strncasecmp}': { uses: [0, 1], isPure: true },
  '{printf, wprintf, warn, warnx}': { format: 0 },
  '{fprintf, fwprintf}': { uses: [0], format: 1 },
  '{syslog, dprintf}': { format: 1 },
  '{puts, fseek, ftell, rewind, feof, ferror, fileno, readdir, unlink, remove, open, access}': {
    uses: [0],
  },
  fputs: { uses: [0, 1] },
  '{fputc, putc}': { uses: [1] },
  fwrite: { uses: [3], run: (use, data) => checkLive(use.run, data.origin.target, use.node, holder(use, 0)) },
  '{write, send}': { run: (use, _, data) => checkLive(use.run, data.origin.target, use.node, holder(use, 1)) },
  '{va_end, v{f, }printf, vsyslog, rand, random, time, perror, strerror, fflush, close, putchar, sleep, usleep, to{lower, upper}, is{alnum, alpha, digit, space}}':
    {},
  string: {
    run(use, text, count) {
      if (use.values.length === 2 && count.root.isReceived) return newText(use.run, count);
      // Only an argument that is used as a pointer has a target.
      if (use.values.length !== 1 || !(text.origin.absence ?? text.origin.target)) return undefined;
      checkUse(use.run, text, use.node, holder(use, 0));
      return newText(use.run, copiedLength(use, text));
    },
  },
  '{istringstream, stringstream}': {
    run: (use, text) => (text.target?.text ? newText(use.run, copiedLength(use, text)) : undefined),
  },
  '{move, forward}': { run: (_, value) => value },
  sizeof: { run: () => rangeValue(1, Infinity, 'guess') },
  __configured: { isPure: true, run: () => rangeValue(0, 1, 'guess') },
};

let models: Map<string, Model> | undefined;

function checkFormat(use: Use, position: number): void {
  const { run, node, values } = use;
  for (const { type, precision, argument } of conversionsIn(values[position]?.literal ?? '', false).conversions) {
    const value = values[position + 1 + argument];
    if (type !== 's' || !value) continue;
    // glibc prints "(null)", which programs rely on.
    const isUse = precision === undefined && value.origin.absence?.kind === 'returned';
    if (isUse) checkUse(run, value, node, holder(use, position + 1 + argument));
    else checkLive(run, value.origin.target, node, holder(use, position + 1 + argument));
  }
}

export function isModelled(name: string): boolean {
  models ??= new Map(
    Object.entries(MODELS).flatMap(([pattern, model]) => expand(pattern).map((each) => [each, model])),
  );
  return models.has(name);
}

export function callLibrary(use: Use): Value {
  const { run, node, name, values } = use;
  const model = models?.get(name) ?? {};
  for (const position of model.uses ?? []) {
    const pointer = values[position];
    if (pointer) checkUse(run, pointer, node, holder(use, position));
  }
  if (model.format !== undefined) checkFormat(use, model.format);
  const key = model.isPure
    ? `${name} ${values.map((value) => value.literal ?? value.target?.text?.length.id ?? value.key).join()}`
    : '';
  const [first = new Value('input'), second = first, third = first] = values;
  const result = run.values.get(key) ?? model.run?.(use, first, second, third) ?? new Value('result');
  if (key) run.values.set(key, result);
  return result;
}

import type { Location } from '../../core/finding.ts';
import type { Span } from '../ir/nodes.ts';
import { locate, textOf } from '../ir/positions.ts';
import type { FileContext } from '../rule.ts';
import { newFrame } from './calls.ts';
import { Choices } from './choices.ts';
import { type Callee, Linker, type Reading, sizeOf } from './linker.ts';
import { END, type Fault, type Frame, Run, THROWN } from './run.ts';
import { shapeOf } from './shapes.ts';
import { executeBody } from './statements.ts';
import { Block, Cell, pointerTo } from './store.ts';

/** The steps that all the runs of one function may take together. */
const STEPS_PER_NODE = 20;
const SPARE_STEPS = 1500;
const MOST_STEPS = 20_000;

export interface PlacedFault extends Fault {
  path: string;
  /** Where it is reported: the use itself, or the call that leads to it. */
  place: Span;
  /** The function that is called there. */
  callee?: string;
  trace?: (Location & { note: string })[];
}

/** The calls that lead from the function under analysis to a frame. */
const callsTo = (frame: Frame): Frame[] => (frame.caller ? [...callsTo(frame.caller), frame] : []);

function traceOf({ program }: FileContext, { cause, frame, at, kind }: Fault): PlacedFault['trace'] {
  if (!cause) return undefined;
  const step = (path: string, { start }: Span, note: string) => {
    const file = program.fileAt(path);
    return file ? [{ ...locate(file, start), note }] : [];
  };
  const before = callsTo(cause.frame);
  const calls = (frames: Frame[]) =>
    frames.flatMap((each) => step(each.caller?.path ?? '', each.at, `calls ${each.code.name}`));
  return [
    ...(kind === 'overflow' ? [] : calls(before)),
    ...step(cause.frame.path, cause.at, cause.note),
    ...calls(callsTo(frame).filter((each) => !before.includes(each))),
    ...step(
      frame.path,
      at,
      kind === 'second-free'
        ? 'freed again'
        : kind === 'overflow'
          ? 'written'
          : kind === 'unclosed'
            ? 'still open'
            : 'used',
    ),
  ];
}

/** Whether a fault that lies wholly inside one call is there whatever the arguments, and not because of what they hold or share. */
function isCalleesOwn(linker: Linker, { kind, at }: Fault, call: Frame): boolean {
  if (kind !== 'freed-use' && kind !== 'second-free') return true;
  let isFound = false;
  explore(linker, call, (own) => (isFound ||= own.at === at));
  return isFound;
}

function placed(
  linker: Linker,
  fault: Fault,
  path: string,
): Pick<PlacedFault, 'path' | 'place' | 'callee'> | undefined {
  const [call, inner] = callsTo(fault.frame);
  // Untrusted data has to be checked where it is used. Otherwise the caller is at fault.
  if (!call || fault.cause?.needsInput) return { path: fault.frame.path, place: fault.at };
  // What lies wholly inside one call is found when that function has its turn.
  if (
    fault.cause
      ? callsTo(fault.cause.frame)[0] === call && isCalleesOwn(linker, fault, call)
      : fault.kind === 'overflow'
  )
    return undefined;
  // A destructor's call is often not written anywhere.
  if (call.code.name.startsWith('~'))
    return { path: call.path, place: inner?.at ?? fault.at, callee: inner?.code.name };
  return { path, place: call.at, callee: call.code.name };
}

function explore(linker: Linker, callee: Callee, report: (fault: Fault) => void): void {
  const [choices, { code }] = [new Choices(), callee];
  const argumentsName = code.name === 'main' ? code.parameters[1]?.name : undefined;
  let left = Math.min(MOST_STEPS, SPARE_STEPS + STEPS_PER_NODE * sizeOf(code));
  while (left > 0 && choices.next()) {
    const run = new Run(linker, choices, newFrame(callee, undefined, code), report);
    if (argumentsName) {
      const [variable, list] = [new Cell(new Block(false)), new Cell(new Block(false))];
      list.holdsArguments = true;
      run.memory.store(variable, pointerTo(list));
      run.frame.variables.set(argumentsName, variable);
    }
    try {
      executeBody(run, code);
    } catch (error) {
      if (error !== END && error !== THROWN) throw error;
    }
    left -= run.steps + 1;
  }
}

/** A function in which nothing was found, with all that the search depended on. */
interface Cleared {
  text: string;
  shape: string;
  readings: Reading[];
}

/** An edit changes few of a file's functions, so the others' searches are kept for the files that were last analysed. */
const clearedByPath = new Map<string, Map<string, Cleared>>();
const MOST_KEPT_FILES = 32;

function clearedIn(path: string): Map<string, Cleared> {
  const cleared = clearedByPath.get(path) ?? new Map<string, Cleared>();
  clearedByPath.delete(path);
  clearedByPath.set(path, cleared);
  for (const oldest of clearedByPath.keys()) if (clearedByPath.size > MOST_KEPT_FILES) clearedByPath.delete(oldest);
  return cleared;
}

const found = new WeakMap<FileContext['summaryOf'], PlacedFault[]>();

/** The faults that start in a file's functions. One search serves all the rules of one analysis. */
export function faultsIn(context: FileContext): PlacedFault[] {
  const { file, program } = context;
  // oxlint-disable-next-line typescript/unbound-method -- never called: it is what the contexts of one analysis share
  const analysis = context.summaryOf;
  const known = found.get(analysis);
  if (known) return known;
  const linker = new Linker(program);
  const faults = new Map<string, PlacedFault>();
  const cleared = clearedIn(file.path);
  for (const code of file.functions) {
    if (code === file.main || code.abstract) continue;
    const [text, shape, before] = [textOf(file, code), shapeOf(code), cleared.get(code.key)];
    if (before?.text === text && before.shape === shape && before.readings.every((each) => linker.stillHolds(each)))
      continue;
    linker.readings.clear();
    let isClear = true;
    const holder = code.receiver ? program.unit(file.path)?.ownerOf(code) : undefined;
    explore(linker, { path: file.path, code, owner: holder && { path: file.path, key: holder.key } }, (fault) => {
      const where = placed(linker, fault, file.path);
      // One cause is reported once, at the first use that was found.
      const key =
        (fault.cause?.needsInput ?? !fault.cause)
          ? `${where?.path} ${where?.place.end}`
          : `${code.key} ${(callsTo(fault.cause.frame)[0] ?? fault.cause).at.end}`;
      const earlier = faults.get(key);
      isClear &&= !where;
      if (where && (!earlier || where.place.start < earlier.place.start)) faults.set(key, { ...fault, ...where });
    });
    if (isClear) cleared.set(code.key, { text, shape, readings: [...linker.readings] });
  }
  // Two causes may end in one use.
  const byPlace = new Map(
    [...faults.values()].map((fault) => [`${fault.kind} ${fault.path} ${fault.place.end}`, fault]),
  );
  const all = [...byPlace.values()].map((fault) => ({ ...fault, trace: traceOf(context, fault) }));
  found.set(analysis, all);
  return all;
}

import type { Span } from '../../ir/nodes.ts';
import type { SourceModel } from '../../models/model.ts';
import { ADDRESS, maskOf } from '../domain/kinds.ts';
import { type Shape, type Taint, withShape } from '../domain/taints.ts';
import * as V from '../domain/values.ts';
import type { Machine } from './machine.ts';

/** `id` must be the same wherever the same data is read. */
export function newSource(machine: Machine, id: string, at: Span, model: SourceModel = {}, shape?: Shape): V.Value {
  if (!machine.seesSources) return V.UNKNOWN;
  const { path, calls } = machine.frame;
  machine.hasData = true;
  const taint: Taint = {
    id,
    parent: undefined,
    site: { path, offset: at.start, end: at.end },
    calls,
    cleared: maskOf(model.harmless, 0) | (model.local ? ADDRESS : 0),
    inert: maskOf(model.harmless, 0),
    vouches: 0,
    decoded: false,
    form: model.container ? 'container' : undefined,
    shape: undefined,
  };
  return V.settled(V.tainted([shape ? withShape(taint, shape) : taint]), machine.state.checks);
}

/**
 * The library value of a name, which may be a source. `key` is the constant that a call was given, as in
 * `request.header('host')`, which tells its results apart.
 */
export function libraryValue(machine: Machine, name: string | undefined, at: Span, key?: string): V.Value {
  if (name === undefined) return V.UNKNOWN;
  if (!machine.library.leadsToSource(name) || !machine.seesSources) return V.named(name);
  machine.hasData = true;
  const [model] = machine.library.entry(name)?.sources ?? [];
  if (!model) return V.named(name);
  const fields = Object.fromEntries(machine.entry.shapes.flatMap((shape) => Object.entries(shape.fields ?? {})));
  const field = key !== undefined && Object.hasOwn(fields, key) ? fields[key] : undefined;
  const shape = field ?? (machine.entry.shapes.length > 0 ? { cleared: 0, fields } : undefined);
  return V.altered(newSource(machine, key === undefined ? name : `${name}.${key}`, at, model, shape), {
    names: [name],
  });
}

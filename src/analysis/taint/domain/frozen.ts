import type { Constant } from '../../ir/nodes.ts';
import type { Resolution } from '../../languages/language.ts';
import type { Shape, Taint } from './taints.ts';
import type { Doubt } from './values.ts';

/** A value as plain JSON, for summaries. What is absent is empty, or unknown. */
export interface FrozenValue {
  constants?: Exclude<Constant, undefined>[];
  undefined?: true;
  doubt?: Doubt;
  names?: readonly string[];
  objects?: FrozenObject[];
  taints?: Pick<Taint, 'id' | 'site' | 'cleared' | 'inert' | 'form' | 'shape'>[];
  text?: string;
}

export interface FrozenDefinition {
  path: string;
  key: string;
  name: string;
  /** What a closure has captured. */
  scope?: Record<string, FrozenValue>;
}

export type FrozenObject = { slots?: Record<string, FrozenValue> } & (
  | { kind: 'list' | 'record' | 'map' | 'promise' | 'buffer'; prototype?: FrozenValue }
  | (FrozenDefinition & {
      kind: 'function';
      owner?: FrozenDefinition;
      self?: FrozenValue;
      unbound?: boolean;
      undecorated?: boolean;
      getter?: boolean;
    })
  | (FrozenDefinition & { kind: 'class' })
  | { kind: 'instance'; class: FrozenDefinition; blank?: boolean; declared?: boolean }
  | { kind: 'module'; module: Resolution }
  | { kind: 'regex'; pattern: string | undefined; flags: string }
  | { kind: 'schema'; shape: Shape }
);

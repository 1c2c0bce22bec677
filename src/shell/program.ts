import type { Action } from '../core/event.ts';
import type { Call } from './call.ts';

/**
 * What a program would do with its arguments. Each file in `programs/` exports a list of them as `programs`.
 * A run that reports nothing is known to be read-only, so call `call.unknown()` for whatever is not understood.
 */
export interface Program {
  /** Without folder or `.exe`, in lower case. Where several models share a name, all of them run. */
  names: readonly (string | RegExp)[];
  /** It covers one side of the program, which stays unknown unless another model covers the rest. */
  partial?: boolean;
  run(call: Call): void | Promise<void>;
}

/** What an MCP call would do. A file in `programs/` may export a list of them as `mcpModels`. */
export type McpModel = (action: Extract<Action, { kind: 'mcp' }>, call: Call) => void | Promise<void>;

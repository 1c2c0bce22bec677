import { readFile } from 'node:fs/promises';
import { Language, Parser, type Tree } from 'web-tree-sitter';
import { distFile } from '../../core/package.ts';
import type { SyntaxNode } from './tree-sitter-nodes.ts';

export interface SyntaxFault {
  error: string;
  offset: number;
}

/** With a `fault`, `root` is the parser's best guess: it has nodes of type `ERROR`, and empty ones that it made up. */
export type Parse = (text: string) => { root: SyntaxNode; fault?: SyntaxFault };

type CursorCall = (tree: number) => number;

/**
 * The functions under `TreeCursor`. They work on a cursor in the runtime's transfer buffer, which `TreeCursor` copies in
 * and out around every call, at several times the cost of the call. The package is pinned, and a test compares the two.
 */
type Runtime = Record<
  | '_ts_tree_root_node_wasm'
  | `_ts_tree_cursor_${
      | 'new'
      | 'delete'
      | 'current_node_type_id'
      | 'current_field_id'
      | 'start_index'
      | 'end_index'
      | 'goto_first_child'
      | 'goto_next_sibling'
      | 'goto_parent'}_wasm`,
  CursorCall
>;

let started: Promise<Runtime> | undefined;

async function startRuntime(): Promise<Runtime> {
  // Emscripten adds its exports to the options that it is given.
  const options = {};
  await Parser.init(options);
  return options as Runtime;
}

const PUNCTUATION = new Set(['(', ')', '[', ']', '{', '}', ',', ';', '.', '"']);
const IGNORED = /^(?:\w*comment|line_continuation)$/;
const NONE: SyntaxNode[] = [];

interface Kind {
  type: string;
  role: 'node' | 'token' | 'dropped';
}

const ERROR: Kind = { type: 'ERROR', role: 'node' };

function kindsOf(language: Language): Kind[] {
  return Array.from({ length: language.nodeTypeCount }, (_, id) => {
    const type = language.nodeTypeForId(id) ?? '';
    if (language.nodeTypeIsNamed(id)) return { type, role: IGNORED.test(type) ? 'dropped' : 'node' };
    return { type, role: PUNCTUATION.has(type) ? 'dropped' : 'token' };
  });
}

/** Copies the tree into plain objects, since every read of a `Tree` crosses into WebAssembly. */
function copyTree(runtime: Runtime, tree: Tree, kinds: Kind[]): SyntaxNode {
  const { fields } = tree.language;
  const handle = (tree as unknown as [number])[0];
  const typeId = runtime._ts_tree_cursor_current_node_type_id_wasm;
  const fieldId = runtime._ts_tree_cursor_current_field_id_wasm;
  const startIndex = runtime._ts_tree_cursor_start_index_wasm;
  const endIndex = runtime._ts_tree_cursor_end_index_wasm;
  const firstChild = runtime._ts_tree_cursor_goto_first_child_wasm;
  const nextSibling = runtime._ts_tree_cursor_goto_next_sibling_wasm;
  const toParent = runtime._ts_tree_cursor_goto_parent_wasm;
  const read = (type: string): SyntaxNode => ({
    type,
    field: fields[fieldId(handle)] ?? undefined,
    start: startIndex(handle),
    end: endIndex(handle),
    children: NONE,
    tokens: NONE,
  });

  // This leaves the root node in the buffer, where a new cursor starts from.
  runtime._ts_tree_root_node_wasm(handle);
  runtime._ts_tree_cursor_new_wasm(handle);
  const root = read((kinds[typeId(handle)] ?? ERROR).type);
  const ancestors: SyntaxNode[] = [];
  let parent = firstChild(handle) ? root : undefined;
  while (parent) {
    const { type, role } = kinds[typeId(handle)] ?? ERROR;
    if (role !== 'dropped') {
      const node = read(type);
      if (role === 'token') {
        if (parent.tokens === NONE) parent.tokens = [node];
        else parent.tokens.push(node);
      } else {
        if (parent.children === NONE) parent.children = [node];
        else parent.children.push(node);
        if (firstChild(handle)) {
          ancestors.push(parent);
          parent = node;
          continue;
        }
      }
    }
    while (parent && !nextSibling(handle)) {
      toParent(handle);
      parent = ancestors.pop();
    }
  }
  runtime._ts_tree_cursor_delete_wasm(handle);
  return root;
}

function firstFault(tree: Tree): SyntaxFault | undefined {
  let node = tree.rootNode;
  if (!node.hasError) return undefined;
  for (let inner; (inner = node.children.find((child) => child.hasError || child.isMissing));) node = inner;
  return { error: node.isMissing ? `Expected ${node.type}` : 'Unexpected syntax', offset: node.startIndex };
}

/** Loads `dist/grammars/NAME.wasm`. */
export async function loadGrammar(name: string): Promise<Parse> {
  const [runtime, grammar] = await Promise.all([
    (started ??= startRuntime()),
    readFile(distFile(`grammars/${name}.wasm`)),
  ]);
  const language = await Language.load(grammar);
  const kinds = kindsOf(language);
  const parser = new Parser().setLanguage(language);
  return (text) => {
    const tree = parser.parse(text);
    if (!tree) throw new Error(`The ${name} parser gave no tree.`);
    try {
      return { root: copyTree(runtime, tree, kinds), fault: firstFault(tree) };
    } finally {
      tree.delete();
    }
  };
}

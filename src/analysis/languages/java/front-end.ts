import { basename } from 'node:path/posix';
import { type FileIR, type FunctionIR, MAIN } from '../../ir/nodes.ts';
import type { FrontEnd } from '../language.ts';
import type { SyntaxNode } from '../tree-sitter-nodes.ts';
import { loadGrammar } from '../tree-sitter.ts';
import { Builder } from './builder.ts';
import { lowerTopLevel } from './classes.ts';
import { createResolver } from './resolver.ts';

/** Valid Java that the grammar refuses. Each is blanked out, so that offsets stay as they are. */
const NEWER_SYNTAX = [
  /^import module [\w.]+;/gm,
  // `String @Nullable ... names`
  /@[\w.]+(?=\s*\.\.\.)/g,
  // `case @Unused final Circle circle`
  /(?<=\bcase\s+)(?:(?:@[\w.]+(?:\([^)]*\))?|final)\s+)+/g,
  // `case Circle _, Square _`
  /(?<=\bcase )(?:[\w.]+ _,\s*)+/g,
  // `case Shape.Circle(var radius)`
  /(?<=\b(?:case|instanceof) )(?:\w+\.)+(?=[A-Z]\w*\()/g,
];
/** Statements may come before `super(…)`, which then parses only as the call of a method. */
const LATE_CONSTRUCTOR_CALL = /(?<=[;}]\s*)\b(?:supe(?=r\s*\()|thi(?=s\s*\())./g;

function simplified(text: string): string {
  const blank = (match: string) => match.replaceAll(/\S/g, ' ');
  const plain = NEWER_SYNTAX.reduce((rest, pattern) => rest.replace(pattern, blank), text);
  return plain.replace(LATE_CONSTRUCTOR_CALL, (word) => word.toUpperCase());
}

export async function loadFrontEnd(): Promise<FrontEnd> {
  const parse = await loadGrammar('java');
  return {
    lower(path, text) {
      const first = parse(text);
      const { root, fault } = first.fault ? parse(simplified(text)) : first;
      return fault ?? lowerFile(new Builder(text), path, root);
    },
    createResolver,
  };
}

function lowerFile(builder: Builder, path: string, root: SyntaxNode): FileIR {
  const { text, functions, classes, types } = builder;
  types.readHeader(root);
  lowerTopLevel(builder, root, basename(path, '.java'));
  const { body, locals, exports, imports, wildcards } = types.finish();
  const main: FunctionIR = { start: 0, end: text.length, key: MAIN, name: '', parameters: [], locals, body };
  return { path, text, main, functions: [main, ...functions], classes, imports, exports, wildcards };
}

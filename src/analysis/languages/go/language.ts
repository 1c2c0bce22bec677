import type { Language } from '../language.ts';

/** A method's receiver type and name, or a type's name, alone or in a group. */
const DEFINITION = /^func\s*\((?:\w+\s+)?\*?(\w+)[^)]*\)\s*(\w+)|^(?:type\s+|\t(?=\w+\s+struct\b))(\w+)/gm;

/** A field of a literal that may be given a function. */
const STORED_FUNCTION = /\b(\w+):[ \t]+(?:func\(|[a-zA-Z][\w.{}]*[,}])/g;

function* definedWords(text: string): Iterable<string> {
  for (const [, owner, method, type] of text.matchAll(DEFINITION)) {
    yield owner ?? type ?? '';
    if (method) yield `${method}()`;
  }
  for (const [, field] of text.matchAll(STORED_FUNCTION)) yield `${field}:`;
  for (const [, field] of text.matchAll(/(?:range |<-)\w+\.(\w+)/g)) yield `<-${field}:`;
}

export const language: Language = {
  name: 'go',
  extensions: ['.go'],
  semantics: {
    mappingsYield: 'values',
    decoratorsWrap: false,
    membersAreKeys: false,
    typesAreEnforced: true,
    structuralInterfaces: true,
  },
  definedWords,
  load: async () => (await import('./front-end.ts')).loadFrontEnd(),
};

const NAMESPACE = String.raw`(?:^|(?<=;))[ \t]*namespace\s+(?<space>[\w.]+)`;
const TYPE = String.raw`(?:^|(?<=[{};]))[ \t]*(?:\[[^\n]*\][ \t]*)?(?<marks>(?:[a-z]+[ \t]+){0,5}?)(?:class|interface|struct|enum|record(?:[ \t]+(?:class|struct))?)\s+(?<type>\w+)(?<header>[^{;]{0,2000})`;
const EXTENSION = String.raw`\b(?<extension>\w+)(?:<[\w, ]+>)?\(\s*(?:\[[^\]\n]*\]\s*)?this\s`;
const DEFINITION = new RegExp(`${NAMESPACE}|${TYPE}|${EXTENSION}`, 'gm');

/** The words under which the resolver finds files. An extension method is a name that starts with a dot. */
export const words = {
  /** The file adds to the namespace. */
  namespace: (name: string) => `namespace ${name}`,
  /** It adds to that one, or to one inside it. */
  within: (name: string) => `within ${name}`,
  member: (namespace: string, name: string) => `member ${namespace} ${name}`,
  globalUsings: 'global using',
};

/** `A.B.C`, `A.B` and `A`. */
export const enclosingNamespaces = (name: string): string[] =>
  name.split('.').map((_, position, parts) => parts.slice(0, parts.length - position).join('.'));

export function* definedWords(text: string): Iterable<string> {
  if (/^global using/m.test(text)) yield words.globalUsings;
  const readsRequest = /HttpContext(?:Accessor|\.Current)/.test(text);
  let namespace = '';
  for (const { groups: { space, marks, type, header = '', extension } = {} } of text.matchAll(DEFINITION)) {
    if (space) {
      namespace = space;
      yield words.namespace(space);
      yield* enclosingNamespaces(space).map(words.within);
    } else if (type) {
      yield words.member(namespace, type);
      if (marks?.includes('partial')) yield type;
      const bases = header.replaceAll(/\([^()]*\)/g, '').match(/\w+/g) ?? [];
      yield* bases;
      if (readsRequest) yield* bases.map((base) => `request ${base}`);
    } else yield words.member(namespace, `.${extension}`);
  }
}

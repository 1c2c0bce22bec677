/** What models know from `std::`, which they leave out, and what a C project may well call a function of its own. */
const STANDARD_NAME =
  /^(?:find|format|move|forward|c?ref|begin|end|optional|regex|regex_(?:match|search)|string|vector|list|deque|array|set|queue|stack|map|pair|tuple|thread|async|path|canonical|relative|terminate|readline|to_string|any_of|all_of)$/;

/** The name in the IR of something that the project declares. A name that a model has would not be linked. */
export const linkName = (name: string): string => (STANDARD_NAME.test(name) ? `::${name}` : name);

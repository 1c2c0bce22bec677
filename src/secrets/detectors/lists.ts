const QUOTE = String.raw`\\?["']`;
/** JSON that is itself in a string has its line breaks escaped. */
const BREAK = String.raw`(?:\r?\n|(?:\\r)?\\n)`;
const INDENT = String.raw`[ \t]{0,40}`;

/** From the end of one item of a list to the start or the opening quote of the next: in brackets, or a line each in YAML. */
export const NEXT_ITEM = String.raw`(?:${QUOTE},${BREAK}?${INDENT}(?=${QUOTE})|(?:${QUOTE})?(?:, (?=[^\s,\]]{1,256}(?:\]|, [^\n\]]{1,200}\]))|${BREAK}${INDENT}- {1,4}))`;

/** A line break that a list goes on after. */
export const BREAK_IN_LIST = String.raw`\n(?:(?<=["'],\r?\n)(?=${INDENT}["'])|(?=${INDENT}- \S{1,256}(?<!:)(?:\r?\n|$)))`;

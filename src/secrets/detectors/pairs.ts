import { type Detector, matchAt, secretAt } from '../secret.ts';
import { judge } from './assignments.ts';
import { quotedAt } from './quoted.ts';

const QUOTE = String.raw`\\?["']`;
/** JSON that is itself in a string has its line breaks escaped. */
const SPACE = String.raw`(?:\s|\\[nrt]){0,80}`;
const IS = String.raw`(?:${QUOTE})? {0,20}[:=] {0,20}`;
const NEXT = `,${SPACE}(?:${QUOTE})?`;
/** A list or an object, with no other of its kind in it. */
const NESTED = String.raw`\[[^[\]]{0,400}\]|\{[^{}]{0,400}\}`;
/** Other members of the same object, such as `"Type": "SecureString"`. */
const OTHERS = String.raw`(?:\w{1,30}${IS}(?:${QUOTE}[^"'\\\n]{0,200}${QUOTE}|[\w.]{1,30}|${NESTED})${NEXT}){0,4}?`;
const NAME = String.raw`${QUOTE}([\w./: -]{3,100})${QUOTE}`;
/** `name`, `Key`, `ParameterKey`, `label`. */
const NAME_MEMBER = `[A-Za-z]{0,12}(?:name|key|label)${IS}${NAME}`;

const VALUE = new RegExp(`value${IS}(${QUOTE})`, 'iy');
/** A member before the value names it, or else the object's own name does. */
const NAME_BEFORE = new RegExp(
  String.raw`(?<=(?:${NAME_MEMBER}(?:${NEXT}|\r?\n {0,40}(?=value +=))|${NAME} ?: ?\{${SPACE}(?:${QUOTE})?)${OTHERS}[A-Za-z]{0,12})`,
  'iy',
);
const NAME_AFTER = new RegExp(`${QUOTE}${NEXT}${OTHERS}${NAME_MEMBER}`, 'iy');

/** A name and its value as two members of an object: `{"name": "DB_PASSWORD", "value": "…"}`. */
export const pairs: Detector = {
  keywords: ['value"', "value'", 'value\\', 'value:', 'value '],
  detect(text, at) {
    const [lead, quote = ''] = matchAt(VALUE, text, at) ?? [];
    if (!lead) return undefined;
    const start = at + lead.length;
    const value = quotedAt(text, start, quote);
    if (!value || value.length < 10) return undefined;
    const [, member, owner] = matchAt(NAME_BEFORE, text, at) ?? [];
    const names = [member ?? owner, matchAt(NAME_AFTER, text, start + value.length)?.[1]];
    const found = names.map((name) => name && judge(name, ':', value, true)).find(Boolean);
    return found ? secretAt(start, value, found.name, found.evidence) : start + value.length;
  },
};

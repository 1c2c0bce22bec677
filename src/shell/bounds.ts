import { UNKNOWN } from './values.ts';

const MOST_VALUE_LENGTH = 1_000_000;

/** A variable that is doubled again and again becomes unknown before it fills the memory. */
export const bounded = (text: string): string => (text.length > MOST_VALUE_LENGTH ? UNKNOWN : text);

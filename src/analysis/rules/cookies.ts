import type { Condition, Names, Usage } from './knowledge.ts';

export const SESSION_COOKIE = /^(?!.*(?:csrf|xsrf)).*(?:sess|secret|token|auth(?!or\b)|jwt|(?:\b|_)sid\b)/i;

type Flag = Pick<Condition, 'argument' | 'field'>;

/** A call that sets a cookie whose name speaks of a session, with one of its flags left off. */
export const cookieWithout = (call: Names, name: Condition['argument'], flags: Flag[]): Usage[] =>
  flags.map((flag) => ({
    call,
    when: [
      { argument: name, text: SESSION_COOKIE },
      { ...flag, off: true },
    ],
    // An empty value clears the cookie.
    unless: [{ argument: Number([name].flat()[0]) + 1, is: ['', null] }],
  }));

import type { Call } from '../ir/nodes.ts';
import type { FileContext, Summary } from '../rule.ts';

export interface Signature {
  name: string;
  isMethod: boolean;
  /** It gives a promise or a coroutine. */
  async: boolean;
  /** A decorator may change how it is called, and what it gives. */
  decorated: boolean;
  parameters: { name: string; required: boolean; keywordOnly?: boolean; rest?: 'list' | 'record' }[];
}

export const signature: Summary<Signature> = {
  id: 'signature',
  compute: ({ function: { name, receiver, async, generator, decorators, parameters } }) => ({
    name,
    isMethod: receiver !== undefined,
    async: async === true && !generator,
    decorated: decorators !== undefined,
    parameters: parameters.map(({ name: each, default: value, keywordOnly, rest }) => ({
      name: each,
      required: !value && !rest,
      keywordOnly,
      rest,
    })),
  }),
};

/** The signature of the one undecorated function that a call runs, when the call names it. */
export function signatureOf(context: FileContext, call: Call): Signature | undefined {
  const [callee, ...others] = context.calleesOf(call);
  const found = callee && others.length === 0 ? context.summaryOf(signature, callee) : undefined;
  return found?.decorated ? undefined : found;
}

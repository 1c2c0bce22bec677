import type * as zod from 'zod';
import { BEHAVIOURS, type Model, SINK_KINDS } from './model.ts';

function isRegex(source: string): boolean {
  try {
    return Boolean(new RegExp(source));
  } catch {
    return false;
  }
}

const MOST_NAMES = 5000;

/** How many names a pattern's braces expand to. */
function countOf(pattern: string): number {
  const groups = [{ sum: 0, product: 1 }];
  for (const character of pattern) {
    const group = groups.at(-1) ?? { sum: 0, product: 1 };
    if (character === '{') groups.push({ sum: 0, product: 1 });
    else if (character === ',') [group.sum, group.product] = [group.sum + group.product, 1];
    else if (character === '}' && groups.pop()) (groups.at(-1) ?? group).product *= group.sum + group.product;
  }
  return groups[0]?.product ?? 1;
}

/** Takes zod as an argument, as policy sections do, so that it loads only when a file has to be checked. */
export function modelSchema(z: typeof zod): zod.ZodType<Model> {
  const many = <T extends zod.ZodType>(item: T) => z.union([item, z.array(item)]);
  const list = <T extends zod.ZodRawShape>(shape: T) => z.array(z.strictObject(shape)).optional();
  const name = z
    .string()
    .min(1)
    .refine((text) => text.split('{').length === text.split('}').length, 'has unbalanced braces')
    .refine((text) => countOf(text) <= MOST_NAMES, `stands for more than ${MOST_NAMES} names`);
  const names = many(name);
  const regex = z.string().refine(isRegex, 'is not a regular expression');
  const kind = z.enum(SINK_KINDS);
  const kinds = z.array(kind);
  const flag = z.boolean().optional();
  const argument = many(z.union([z.int().min(0), z.string()])).optional();
  const condition = z.strictObject({
    argument,
    field: z.string().optional(),
    is: many(z.union([z.string(), z.number(), z.boolean(), z.null()])).optional(),
    text: regex.optional(),
    mark: z.string().optional(),
  });
  const conditional = { when: many(condition).optional(), unless: many(condition).optional() };
  const behaviours = z.partialRecord(z.enum(BEHAVIOURS), names).optional();
  const callOrAssign = { call: names.optional(), assign: names.optional() };
  const sinks = list({
    kind,
    ...callOrAssign,
    argument,
    field: many(z.string()).optional(),
    deep: flag,
    except: z.array(z.string()).optional(),
    exceptFrom: z.array(z.string()).optional(),
    judgedAs: kind.optional(),
    ...conditional,
  });

  return z.strictObject({
    aliases: z.record(z.string(), names).optional(),
    sources: list({
      name: names.optional(),
      parameter: names.optional(),
      call: names.optional(),
      argument,
      container: flag,
      harmless: kinds.optional(),
      local: flag,
      ...conditional,
    }),
    sinks,
    propagators: list({
      call: names.optional(),
      read: names.optional(),
      from: argument,
      to: argument,
      vouches: z.union([kinds, z.literal('all')]).optional(),
      shallow: flag,
      normalizes: flag,
      decodes: flag,
      parses: flag,
      ...conditional,
    }),
    sanitizers: list({ call: names.optional(), read: names.optional(), kinds: kinds.optional(), ...conditional }),
    validators: list({
      call: names,
      argument,
      kinds: kinds.optional(),
      outcome: z.union([z.boolean(), z.literal('returns')]).optional(),
      ...conditional,
    }),
    marks: list({
      mark: z.string().optional(),
      becomes: name.optional(),
      gives: name.optional(),
      ...callOrAssign,
      ...conditional,
    }),
    handlers: list({
      call: names.optional(),
      decorator: names.optional(),
      extends: names.optional(),
      type: names.optional(),
      named: names.optional(),
      file: regex.optional(),
      directive: z.string().optional(),
      signature: z.array(regex).optional(),
      parameters: z.array(z.string()).optional(),
      rest: z.literal('untrusted').optional(),
      injected: names.optional(),
      restricted: regex.optional(),
      services: flag,
      fromRoute: flag,
      returns: kind.optional(),
      returnsField: z.string().optional(),
      returnsWhen: z.string().optional(),
      results: sinks,
      schemas: z.array(z.string()).optional(),
      middleware: flag,
      typed: flag,
      inline: flag,
      ...conditional,
    }),
    parameters: list({ decorator: names, is: z.string(), validatedBy: names.optional() }),
    vouchers: list({ member: names, kinds }),
    safeTypes: z.array(name).optional(),
    dataTypes: z.array(name).optional(),
    checkedMembers: z.array(name).optional(),
    fieldValidators: z.array(name).optional(),
    typeWrappers: z.array(name).optional(),
    rearranged: list({ call: names, as: z.array(z.union([z.int().min(0), z.literal('receiver')])) }),
    methods: behaviours,
    properties: behaviours,
    functions: behaviours,
  });
}

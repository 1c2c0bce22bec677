import * as z from 'zod';
import { sections } from './policy.ts';

export const policySchema = z
  .strictObject({
    $schema: z.string().optional(),
    version: z.literal(1).optional().describe('The format of this file. It is 1 when left out.'),
    ...Object.fromEntries(sections.map(([name, section]) => [name, section.schema(z).optional()])),
  })
  .meta({ title: 'gatehook policy' });

/** For editors, and for finding the key that a misspelt one stands for. */
export const policyJsonSchema = (): z.core.JSONSchema.JSONSchema =>
  z.toJSONSchema(policySchema, { io: 'input', target: 'draft-7' });

import type { OpenAPIHono } from '@hono/zod-openapi';
import * as z from 'zod';
import type { Role } from '../../team/api.ts';
import { MEGABYTE, type Access, type Env } from '../access.ts';

/** What each group of routes is added to. */
export interface Site {
  app: OpenAPIHono<Env>;
  access: Access;
}

export const EVERYONE: Role[] = ['agent', 'approver'];

export const byId = z.object({ id: z.string().regex(/^[\w-]{1,64}$/, 'is not an id') });

const json = <Schema extends z.ZodType>(schema: Schema) => ({ 'application/json': { schema } });

export const jsonBody = <Schema extends z.ZodType>(schema: Schema) => ({ required: true, content: json(schema) });

export const FAILED = {
  default: { description: 'Why the request failed.', content: json(z.object({ error: z.string() })) },
};

export const answers = <Schema extends z.ZodType>(schema: Schema) => ({
  200: { description: 'Done.', content: json(schema) },
  ...FAILED,
});

/** A route's guard and its description, from one list of roles. */
export const openTo = ({ access }: Site, roles: Role[], mostBytes = MEGABYTE) => ({
  middleware: access.allow(roles, mostBytes),
  security: [{ token: [] }],
  description: `Roles: ${[...roles, 'admin'].join(', ')}.`,
});

export function problemOf({ issues: [issue] }: z.ZodError): string {
  return [issue?.path.join('.'), `${issue?.message.replace(/^Invalid (?:input|option): /, '')}.`]
    .filter(Boolean)
    .join(': ');
}

import { HTTPException } from 'hono/http-exception';

/** A request that the server turns down, with a message for whoever made it. */
export const refusal = (status: 400 | 401 | 403 | 404 | 409 | 413 | 429, message: string): HTTPException =>
  new HTTPException(status, { message });

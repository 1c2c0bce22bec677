import { createHmac } from 'node:crypto';
import { isPlaceholder } from '../randomness.ts';
import { type Detector, matchAt, secretAt } from '../secret.ts';
import { TOKEN_START } from './marked.ts';

const SEGMENT = /[\w-]*/y;
const JWT = new RegExp(String.raw`${TOKEN_START}(eyJ[\w-]+)\.(eyJ[\w-]+)\.([\w-]{20}[\w-]*)`, 'y');

/** The keys that tutorials and jwt.io sign their samples with. */
const SAMPLE_KEYS = ['secret', 'your-256-bit-secret', 'a-string-secret-at-least-256-bits-long'];

/** Supabase's `anon` key is meant for browsers, and its local stack has the same keys everywhere. */
const PUBLIC_CLAIMS = /"role": ?"anon"|"iss": ?"supabase-demo"/;

const decoded = (segment: string) => Buffer.from(segment, 'base64url').toString();

export const jwt: Detector = {
  keywords: ['eyJ'],
  detect(text, at) {
    const [value, header = '', claims = '', signature = ''] = matchAt(JWT, text, at) ?? [];
    if (!value) return at + (matchAt(SEGMENT, text, at)?.[0].length ?? 0);
    const isSample =
      isPlaceholder(signature) ||
      PUBLIC_CLAIMS.test(decoded(claims)) ||
      SAMPLE_KEYS.some(
        (key) => createHmac('sha256', key).update(`${header}.${claims}`).digest('base64url') === signature,
      );
    return isSample ? at + value.length : secretAt(at, value, 'JSON Web Token', 'shape');
  },
};

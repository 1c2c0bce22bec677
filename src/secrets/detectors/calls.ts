import { type Detector, matchAt, secretAt } from '../secret.ts';
import { isQuotedSecret } from './assignments.ts';
import { quotedAt } from './quoted.ts';

const LITERAL = String.raw`\s{0,40}(?:(?:\[\]byte|Buffer\.from|Encoding\.\w{1,8}\.GetBytes)\(|[bu])?["'\x60]`;
const FIRST = String.raw`\(${LITERAL}`;
/** The argument before it has brackets at most two deep. */
const SECOND = String.raw`\((?:[^,(){};]|[({](?:[^(){}]|[({][^(){}]{0,100}[)}]){0,200}[)}]){1,100},${LITERAL}`;

/** Functions that take a key with no name before it. */
const KEYED = [
  { keywords: ['jwt.', 'jsonwebtoken.'], call: String.raw`\w+\.(?:sign|verify|encode|decode)${SECOND}` },
  { keywords: ['jwt::'], call: String.raw`jwt::(?:en|de)code${SECOND}` },
  {
    keywords: ['createHmac(', 'createCipheriv(', 'createDecipheriv(', 'hmac.New(', 'signWith('],
    call: `[\\w.]+${SECOND}`,
  },
  {
    keywords: [
      'hmac.new(',
      'HMAC256(',
      'HMAC384(',
      'HMAC512(',
      'hmacShaKeyFor(',
      'SecretKeySpec(',
      'SignedString(',
      'SymmetricSecurityKey(',
      'Fernet(',
      'cookieParser(',
      'NewCookieStore(',
    ],
    call: `[\\w.]+${FIRST}`,
  },
];

export const calls = KEYED.map(({ keywords, call }): Detector => {
  let pattern: RegExp | undefined;
  return {
    keywords,
    detect(text, at) {
      const [lead] = matchAt((pattern ??= new RegExp(call, 'iy')), text, at) ?? [];
      const value = lead && quotedAt(text, at + lead.length, lead.slice(-1));
      const isKey = value && value.length >= 16 && isQuotedSecret(value);
      return isKey ? secretAt(at + lead.length, value, 'signing key', 'shape') : undefined;
    },
  };
});

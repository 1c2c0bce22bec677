import { cookieWithout, SESSION_COOKIE } from '../cookies.ts';
import type { Condition, Knowledge, Usage } from '../knowledge.ts';

const made = (algorithms: string) => `${algorithms}{.Create,.HashData,CryptoServiceProvider,Managed,Cng}`;
const is = (value: boolean): Condition[] => [{ argument: 0, is: [value] }];

const cookieLacking = (lacks: string): Usage => ({
  call: 'HttpCookie',
  lacks,
  when: [{ argument: 0, text: SESSION_COOKIE }],
  // An empty value clears the cookie.
  unless: [{ argument: 1, is: ['', null] }],
});

const CERTIFICATE_CALLBACK = '*.{ServerCertificate{,Custom}ValidationCallback,RemoteCertificateValidationCallback}';

const settings: Knowledge['settings'] = {
  'weak-hash': [
    { call: made('MD5'), purpose: 'not-checksums' },
    { call: made('SHA1'), purpose: 'secrets' },
    { call: 'HashAlgorithm.Create', when: [{ argument: 0, text: /^(?:md5|sha-?1)$/i }], purpose: 'not-checksums' },
  ],
  'weak-cipher': [{ call: made('{DES,TripleDES,RC2}') }, { read: 'CipherMode.ECB' }],
  'weak-key': [{ call: made('{RSA,DSA}'), when: [{ argument: 0, below: 2048 }] }],
  'fixed-iv': [
    {
      assign: '*.IV',
      when: [{ argument: 0, fixed: true }],
      unless: [{ argument: 0, named: 'RandomNumberGenerator.*' }],
    },
    { call: '*.CreateEncryptor', when: [{ argument: 1, fixed: true }] },
  ],
  'weak-random': [{ call: 'Random{(),.Shared}.{Next*,GetItems,GetString}', purpose: 'secrets' }],
  'disabled-tls-check': [
    { assign: CERTIFICATE_CALLBACK, when: [{ argument: 0, acceptsAll: true }], unconditional: true },
    { read: 'HttpClientHandler.DangerousAcceptAnyServerCertificateValidator', unconditional: true },
  ],
  'obsolete-tls': [{ read: '{SslProtocols,SecurityProtocolType}.{Ssl2,Ssl3,Tls,Tls11}' }],
  'insecure-cookie': [
    ...cookieWithout('*.Cookies.Append', 0, [
      { argument: 2, field: 'Secure' },
      { argument: 2, field: 'HttpOnly' },
    ]),
    cookieLacking('Secure'),
    cookieLacking('HttpOnly'),
    { assign: 'HttpCookie().Secure', when: is(false), message: 'This cookie is also sent in clear text.' },
  ],
  'unverified-token': [{ assign: '*.RequireSignedTokens', when: is(false) }],
  'permissive-cors': [
    { call: '*.SetIsOriginAllowed', when: [{ argument: 0, acceptsAll: true }], beside: 'AllowCredentials' },
  ],
};

export const knowledge: Knowledge = {
  settings,
  nulls: {
    word: 'null',
    lookups: [
      { call: '*.{{First,Single,Last}OrDefault,Find}', count: 1, form: 'search' },
      { call: '*.{First,Single}OrDefaultAsync', form: 'search', pending: true },
      { call: 'DbSet().Find' },
      { call: 'DbSet().FindAsync', pending: true },
      { call: '*.GetValueOrDefault', count: 1, form: 'map' },
      { call: ['Environment.GetEnvironmentVariable', '*.User.FindFirst', 'User.FindFirst'], count: 1 },
    ],
    absentIf: 'String.IsNullOr{Empty,WhiteSpace}',
    safeMembers: /^(?:HasValue|Key|GetValueOrDefault|IsNullOr\w+|Is(?:Missing|Present)|Should\w*|OrEmpty\w*|AsSpan)$/,
    hasExtensions: true,
    errors: ['NullReferenceException'],
  },
  resources: [
    {
      open: ['FileStream', 'File.{Open,OpenRead,OpenWrite,OpenText,Create,CreateText,AppendText}', 'TcpClient'],
      wrappers: '{Stream,Binary}{Reader,Writer}',
      close: ['Close', 'Dispose', 'DisposeAsync'],
      borrowers: /^(?:CopyTo|Serialize|Deserialize|ComputeHash|HashData)(?:Async)?$/,
    },
    {
      open: 'SqlConnection',
      close: ['Close', 'CloseAsync', 'Dispose', 'DisposeAsync'],
      borrowers: /(?:Command|DataAdapter)$/,
    },
  ],
  pureMethods: '*.{Trim,TrimStart,TrimEnd,To{Lower,Upper}{,Invariant},Substring,PadLeft,PadRight}',
  pureFunctions: [
    '{Controller(),Results}.{NotFound,BadRequest,Unauthorized,Forbid}',
    'DateTime().{Add*,ToUniversalTime}',
    'Path.{Combine,GetFullPath,GetFileName}',
    'String.{Format,Concat,Join}',
  ],
  resizers: ['Remove', 'RemoveAt', 'Add', 'Insert', 'Clear'],
  regexCalls: 'Regex',
  notANumber: 'Int32.NaN',
  traits: ['overloads'],
};

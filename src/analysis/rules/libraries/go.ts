import { SESSION_COOKIE } from '../cookies.ts';
import type { Knowledge, Usage } from '../knowledge.ts';

const JWT = 'github.com/{golang-jwt/jwt{,/v4,/v5},dgrijalva/jwt-go}';
const RANDOM = 'math/rand{,/v2}{,.New(),.Rand()}';

const cookieLacking = (flag: string, position: number): Usage[] => [
  {
    call: 'http.Cookie',
    lacks: flag,
    // That is a client sending one.
    notBeside: 'AddCookie',
    when: [{ argument: 'Name', text: SESSION_COOKIE }, { argument: 'Value' }, { argument: flag, off: true }],
    // An empty value clears the cookie.
    unless: [{ argument: 'Value', is: [''] }],
  },
  {
    call: 'gin.Context().SetCookie',
    when: [
      { argument: 0, text: SESSION_COOKIE },
      { argument: position, off: true },
    ],
    unless: [{ argument: 1, is: [''] }],
  },
];

const settings: Knowledge['settings'] = {
  'weak-hash': [
    { call: '{crypto/md5,golang.org/x/crypto/md4}.{New,Sum}', purpose: 'not-checksums' },
    { call: 'crypto/sha1.{New,Sum}', purpose: 'secrets' },
  ],
  'weak-cipher': [{ call: '{crypto/des,crypto/rc4,golang.org/x/crypto/blowfish}.New{,TripleDES}Cipher' }],
  'weak-key': [{ call: 'crypto/rsa.GenerateKey', when: [{ argument: 1, below: 2048 }] }],
  'fixed-iv': [
    {
      call: 'crypto/cipher.{NewCBCEncrypter,NewCFBEncrypter,NewCTR,NewOFB,{NewGCM,AEAD}().Seal}',
      when: [{ argument: 1, fixed: true }],
    },
  ],
  'weak-random': [{ call: `${RANDOM}.{Int*,Uint*,N,Read,Perm,Float*}`, purpose: 'secrets' }],
  'disabled-tls-check': [
    {
      option: 'InsecureSkipVerify',
      when: [{ argument: 0, is: [true] }],
      unconditional: true,
    },
    { assign: '*.InsecureSkipVerify', when: [{ argument: 0, is: [true] }], unconditional: true },
    { call: 'ssh.InsecureIgnoreHostKey', unconditional: true },
  ],
  'obsolete-tls': [
    { option: '{Min,Max}Version', when: [{ argument: 0, named: 'crypto/tls.Version{SSL30,TLS10,TLS11}' }] },
    {
      assign: '*.{Min,Max}Version',
      when: [{ argument: 0, named: 'crypto/tls.Version{SSL30,TLS10,TLS11}' }],
      unconditional: true,
    },
  ],
  'insecure-cookie': [...cookieLacking('Secure', 5), ...cookieLacking('HttpOnly', 6)],
  'unverified-token': [{ call: `${JWT}.*.ParseUnverified` }, { read: `${JWT}.UnsafeAllowNoneSignatureType` }],
  'permissive-cors': [
    {
      call: 'github.com/{gin-contrib/cors.Config,rs/cors.Options}',
      when: [
        { argument: 'AllowOriginFunc', acceptsAll: true },
        { argument: 'AllowCredentials', is: [true] },
      ],
    },
  ],
};

export const knowledge: Knowledge = {
  settings,
  nulls: {
    word: 'nil',
    lookups: [{ call: '*.go.entry' }, { call: 'encoding/pem.Decode' }],
    hasEmptyCollections: true,
    needsOpenKey: true,
  },
  resources: [
    {
      open: ['os.{Open,Create,OpenFile,CreateTemp}', 'zip.OpenReader', 'net.Dial{,Timeout}'],
      close: ['Close'],
      borrowers: /^(?:ReadAll|ReadFull|Copy\w*|Fprint\w*|WriteString|NewScanner|NewDecoder|NewEncoder)$/,
    },
    { open: ['sql.DB().Query{,x}{,Context}', 'pgx.Conn().Query'], close: ['Close'] },
    {
      open: ['http.{,Client().}{Get,Post,PostForm}', 'http.Client().Do'],
      close: ['Close'],
      part: 'Body',
      borrowers: /^(?:ReadAll|ReadFull|Copy\w*|LimitReader|NewScanner|NewDecoder)$/,
    },
  ],
  pureFunctions: [
    'strings.{Trim*,To{Lower,Upper},Replace,ReplaceAll,Join,Split}',
    'fmt.{Sprint,Sprintf,Errorf}',
    'errors.New',
    'filepath.{Clean,Join,Base}',
    'html.EscapeString',
    'url.{Query,Path}Escape',
    'time.Time().{Add,AddDate,Truncate,UTC}',
  ],
  formatCalls: ['fmt.{Sprintf,Printf,Errorf}', 'log.{Printf,Fatalf,Panicf}'],
  notANumber: 'math.NaN()',
};

import { SESSION_COOKIE } from '../cookies.ts';
import type { Condition, Knowledge, Usage } from '../knowledge.ts';

/** A class that is imported with `*` has only its simple name, unless a model knows it. */
const from = (where: string, names: string) => `{,${where}.}${names}`;
const named = (text: RegExp): Condition[] => [{ argument: 0, text }];

const DIGEST = from('java.security', 'MessageDigest.getInstance');
const COMMONS_DIGEST = from('org.apache.commons.codec.digest', 'DigestUtils');
const COOKIE = from('javax.servlet.http', 'Cookie');
const RANDOM = from('java.util', '{Random(),SplittableRandom(),concurrent.ThreadLocalRandom{(),.current()}}');
const STREAMS = '{FileInputStream,FileOutputStream,FileReader,FileWriter,RandomAccessFile}';

const cookieLacking = (call: string, lacks: string): Usage => ({
  call,
  lacks,
  when: named(SESSION_COOKIE),
  // An empty value clears the cookie.
  unless: [{ argument: 1, is: ['', null] }],
});

const settings: Knowledge['settings'] = {
  'weak-hash': [
    { call: DIGEST, when: named(/^(?:md[245]|sha-?1?)$/i), purpose: 'not-checksums' },
    { call: [`${COMMONS_DIGEST}.{md2,md5,sha,sha1}{,Hex}`, '*.DigestUtils.md5Digest{,AsHex}'], purpose: 'secrets' },
    { call: from('com.google.common.hash', 'Hashing.{md5,sha1}'), purpose: 'secrets' },
    {
      call: '*.{NoOpPasswordEncoder.getInstance,Md4PasswordEncoder,MessageDigestPasswordEncoder}',
      message: 'Passwords are stored as they are, or with a fast hash.',
    },
  ],
  'weak-cipher': [
    // `AES` alone means ECB. RSA has no mode, whatever its name says.
    {
      call: from('javax.crypto', 'Cipher.getInstance'),
      when: named(/^(?:DES|TripleDES|RC[24]|ARCFOUR|Blowfish|AES[_\d]*(?:$|\/ECB))/i),
    },
    { call: from('javax.crypto', 'NullCipher') },
  ],
  'weak-key': [
    // Keys on elliptic curves are shorter, and have sizes of their own.
    {
      call: from('java.security', 'KeyPairGenerator{(),.getInstance()}.initialize'),
      when: [{ argument: 0, is: [512, 768, 1024, 1536] }],
    },
  ],
  'fixed-iv': [
    { call: from('javax.crypto.spec', 'IvParameterSpec'), when: [{ argument: 0, fixed: true }] },
    { call: from('javax.crypto.spec', 'GCMParameterSpec'), when: [{ argument: 1, fixed: true }] },
  ],
  'weak-random': [
    { call: from('java.lang', 'Math.random'), purpose: 'secrets' },
    {
      call: [`${RANDOM}.{next*,ints,longs}`, from('org.apache.commons.lang3', 'RandomStringUtils.insecure().next*')],
      // A `Random` from elsewhere may be a `SecureRandom`.
      inFile: /new\s+(?:java\.util\.)?(?:Splittable)?Random\b|ThreadLocalRandom|insecure/,
      purpose: 'secrets',
    },
  ],
  'disabled-tls-check': [
    { stub: ['X509{,Extended}TrustManager.checkServerTrusted', 'HostnameVerifier.verify', 'TrustStrategy.isTrusted'] },
    { call: '*.{set{,Default,SSL}HostnameVerifier,hostnameVerifier}', when: [{ argument: 0, acceptsAll: true }] },
    { call: '*.loadTrustMaterial', when: [{ argument: 1, acceptsAll: true }] },
    {
      read: [
        '*.{NoopHostnameVerifier,TrustAllStrategy,InsecureTrustManagerFactory}.INSTANCE',
        '*.ALLOW_ALL_HOSTNAME_VERIFIER',
      ],
    },
    { call: '*.{NoopHostnameVerifier,TrustAllStrategy,AllowAllHostnameVerifier}' },
    { call: '*.{setConfig,put}', when: [...named(/^StrictHostKeyChecking$/), { argument: 1, is: ['no'] }] },
  ],
  'obsolete-tls': [
    {
      call: [from('javax.net.ssl', 'SSLContext.getInstance'), '*.set{,Enabled}Protocols'],
      when: named(/^(?:SSLv[23]|TLSv1(?:\.1)?)$/),
    },
  ],
  'insecure-cookie': [
    {
      call: `${COOKIE}().setSecure`,
      when: [{ argument: 0, is: [false] }],
      message: 'This cookie is also sent in clear text.',
    },
    cookieLacking(COOKIE, 'setSecure'),
    cookieLacking(COOKIE, 'setHttpOnly'),
    cookieLacking('*.ResponseCookie.from', 'secure'),
    cookieLacking('*.ResponseCookie.from', 'httpOnly'),
  ],
  'permissive-cors': [
    {
      call: '*.{allowedOriginPatterns,addAllowedOriginPattern}',
      when: [{ argument: 0, is: ['*'] }],
      inFile: /llowCredentials\(true\)/,
    },
  ],
  'unverified-token': [
    {
      call: [
        'io.jsonwebtoken.*.{parseClaimsJwt,parsePlaintextJwt,parseUnsecuredClaims}',
        'com.auth0.jwt.algorithms.Algorithm.none',
      ],
    },
  ],
};

export const knowledge: Knowledge = {
  settings,
  nulls: {
    word: 'null',
    lookups: [
      { call: '*.get', count: 1, form: 'map' },
      { call: '*.orElse', count: 1, form: 'default' },
      { call: from('java.lang', 'System.getenv'), count: 1 },
      {
        call: from(
          'javax.servlet.http',
          'HttpServletRequest().get{Parameter,ParameterValues,Header,Cookies,QueryString}',
        ),
      },
      { call: from('javax.servlet.http', 'HttpServletRequest().getSession'), given: false },
      { call: from('javax.persistence', 'EntityManager().find'), form: 'entity' },
      { call: from('java.io', 'File().{list,listFiles}') },
    ],
    presentIf: ['*.{nonNull,hasText,hasLength,isNotEmpty,isNotBlank,isNumeric}', 'nonNull'],
    absentIf: '*.{isNull,isEmpty,isBlank,isNullOrEmpty,isNullOrBlank}',
    errors: ['NullPointerException'],
    onlyFinders: true,
    unboxedTypes: /\b(?:int|long|double|float|boolean) +$/,
  },
  resources: [
    {
      open: [
        from('java.io', STREAMS),
        from(
          'java.nio.file',
          'Files.{newInputStream,newOutputStream,newBufferedReader,newBufferedWriter,newDirectoryStream}',
        ),
        from('java', '{net.Socket,util.zip.ZipFile,util.jar.JarFile}'),
        from('java.sql', 'DriverManager.getConnection'),
        from('javax.sql', 'DataSource().getConnection'),
      ],
      wrappers: [
        from('java.io', '{Buffered*,{In,Out}putStream{Reader,Writer},{Object,Data}{In,Out}putStream,PrintWriter}'),
        from('java.util', 'Scanner'),
      ],
      close: ['close'],
    },
  ],
  pureMethods: '*.{trim,strip,toLowerCase,toUpperCase,substring,replaceFirst}',
  resizers: ['remove', 'add', 'clear'],
  regexCalls: from('java.util.regex', 'Pattern.{compile,matches}'),
  formatCalls: from('java.lang', '{String.format,System.{out,err}.{printf,format}}'),
  notANumber: from('java.lang', '{Double,Float}.NaN'),
  traits: ['overloads', 'text-identity'],
};

import { cookieWithout } from '../cookies.ts';
import type { Condition, Knowledge } from '../knowledge.ts';

const given = (argument: Condition['argument'], ...is: NonNullable<Condition['is']>) => ({ argument, is });
const NOT_FOR_SECURITY = [given('usedforsecurity', false)];
const CRYPTO = '{Crypto,Cryptodome}';
const PRIMITIVES = 'cryptography.hazmat.{primitives,decrepit}';

const settings: Knowledge['settings'] = {
  'weak-hash': [
    {
      call: ['hashlib.md5', `${CRYPTO}.Hash.MD{2,4,5}.new`, `${PRIMITIVES}.hashes.MD5`],
      unless: NOT_FOR_SECURITY,
      purpose: 'not-checksums',
    },
    {
      call: 'hashlib.new',
      when: [{ argument: [0, 'name'], text: /^md[245]$/i }],
      unless: NOT_FOR_SECURITY,
      purpose: 'not-checksums',
    },
    { call: ['hashlib.sha1', `${CRYPTO}.Hash.SHA{,1}.new`], unless: NOT_FOR_SECURITY, purpose: 'secrets' },
    {
      call: 'hashlib.new',
      when: [{ argument: [0, 'name'], text: /^sha-?1$/i }],
      unless: NOT_FOR_SECURITY,
      purpose: 'secrets',
    },
    // Beside passwords, SHA-1 is judged as MD5 is.
    { call: 'hashlib.sha1', unless: NOT_FOR_SECURITY, inFile: /password/i, purpose: 'not-checksums' },
    {
      call: 'hashlib.new',
      when: [{ argument: [0, 'name'], text: /^sha-?1?$/i }],
      unless: NOT_FOR_SECURITY,
      inFile: /password/i,
      purpose: 'not-checksums',
    },
  ],
  'weak-cipher': [
    { call: `${CRYPTO}.Cipher.{DES,DES3,ARC2,ARC4,Blowfish}.new` },
    { call: `${PRIMITIVES}.ciphers.{algorithms.{TripleDES,ARC4,RC2,Blowfish,IDEA,CAST5},modes.ECB}` },
    { call: `${CRYPTO}.Cipher.AES.new`, when: [{ argument: [1, 'mode'], named: '*.MODE_ECB' }] },
  ],
  'weak-key': [
    {
      call: `${PRIMITIVES}.asymmetric.{rsa.generate_private_key,dh.generate_parameters}`,
      when: [{ argument: [1, 'key_size'], below: 2048 }],
    },
    {
      call: [
        `${CRYPTO}.PublicKey.{RSA,DSA}.generate`,
        `${PRIMITIVES}.asymmetric.dsa.generate_private_key`,
        'rsa.newkeys',
      ],
      when: [{ argument: [0, 'bits', 'key_size'], below: 2048 }],
    },
  ],
  'fixed-iv': [
    { call: `${CRYPTO}.Cipher.AES.new`, when: [{ argument: [2, 'iv', 'IV', 'nonce'], fixed: true }] },
    {
      call: [`${PRIMITIVES}.ciphers.modes.{CBC,CTR,GCM,CFB,OFB}`, `${PRIMITIVES}.ciphers.aead.*().encrypt`],
      when: [{ argument: 0, fixed: true }],
    },
  ],
  'weak-random': [
    {
      call: 'random.{,Random().}{random,randint,randrange,choice,choices,sample,getrandbits,randbytes,uniform,gauss,normalvariate,triangular}',
      purpose: 'secrets',
    },
  ],
  'disabled-tls-check': [
    { call: ['{requests,httpx,hvac,boto3}.*'], when: [given('verify', false)] },
    { call: 'aiohttp.*', when: [given(['ssl', 'verify_ssl'], false)] },
    { call: 'urllib3.*', when: [given('cert_reqs', 'CERT_NONE', 'NONE')] },
    { call: 'elasticsearch.*', when: [given('verify_certs', false)] },
    { assign: 'requests.{Session,session}().verify', when: [given(0, false)] },
    {
      assign: ['*.verify_mode', '*._create_default_https_context'],
      when: [{ argument: 0, named: 'ssl.{CERT_NONE,_create_unverified_context}' }],
    },
    { option: '{cert_reqs,ssl_cert_reqs}', when: [{ argument: 0, named: 'ssl.CERT_NONE' }] },
    { call: 'ssl._create_unverified_context' },
    {
      call: '*.set_missing_host_key_policy',
      when: [{ argument: 0, named: 'paramiko.{,client.}{AutoAdd,Warning}Policy{,()}' }],
    },
  ],
  'obsolete-tls': [
    {
      read: [
        'ssl.PROTOCOL_{SSLv2,SSLv3,TLSv1,TLSv1_1}',
        'ssl.TLSVersion.{SSLv3,TLSv1,TLSv1_1}',
        'OpenSSL.SSL.{SSLv3,TLSv1,TLSv1_1}_METHOD',
      ],
    },
  ],
  'insecure-cookie': [
    ...cookieWithout(
      '*.{set_cookie,set_signed_cookie}',
      [0, 'key'],
      [{ argument: [6, 'secure'] }, { argument: [7, 'httponly'] }],
    ),
    {
      call: '*.{set_cookie,set_signed_cookie}',
      when: [given('secure', false)],
      message: 'This cookie is also sent in clear text.',
    },
    { assign: '*.SESSION_COOKIE_HTTPONLY', when: [given(0, false)] },
    { option: 'SESSION_COOKIE_HTTPONLY', when: [given(0, false)] },
  ],
  'unverified-token': [
    { call: '{jwt,jose.jwt}.decode', when: [{ ...given('options', false), field: 'verify_signature' }] },
    { call: '{jwt,jose.jwt}.decode', when: [given('verify', false)] },
    { call: '{jwt,jose.jwt}.decode', when: [given([2, 'algorithms'], 'none')] },
  ],
  'permissive-cors': [
    {
      call: ['*.add_middleware', '{fastapi,starlette}.*Middleware'],
      when: [given('allow_origins', '*'), given('allow_credentials', true)],
    },
    { call: 'flask_cors.{CORS,cross_origin}', when: [given('supports_credentials', true), given('origins', '*')] },
  ],
  'debug-server': [
    { call: 'flask.Flask().run', when: [given([2, 'debug'], true), given([0, 'host'], '0.0.0.0', '::')] },
    {
      call: 'werkzeug.{,serving.}run_simple',
      when: [given('use_debugger', true), given([0, 'hostname'], '0.0.0.0', '::')],
    },
  ],
  'disabled-escaping': [{ assign: '*.jinja_env.autoescape', when: [given(0, false)] }],
  'insecure-temporary-file': [{ call: 'tempfile.mktemp' }],
};

/** With the names that Python 2, IPython and `gettext.install` add. */
const BUILTINS = `
  ArithmeticError AssertionError AttributeError BaseException BaseExceptionGroup BlockingIOError BrokenPipeError
  BufferError BytesWarning ChildProcessError ConnectionAbortedError ConnectionError ConnectionRefusedError
  ConnectionResetError DeprecationWarning EOFError Ellipsis EncodingWarning EnvironmentError Exception
  ExceptionGroup False FileExistsError FileNotFoundError FloatingPointError FutureWarning GeneratorExit IOError
  ImportError ImportWarning IndentationError IndexError InterruptedError IsADirectoryError KeyError
  KeyboardInterrupt LookupError MemoryError ModuleNotFoundError NameError None NotADirectoryError NotImplemented
  NotImplementedError OSError OverflowError PendingDeprecationWarning PermissionError ProcessLookupError
  PythonFinalizationError RecursionError ReferenceError ResourceWarning RuntimeError RuntimeWarning
  StopAsyncIteration StopIteration SyntaxError SyntaxWarning SystemError SystemExit TabError TimeoutError True
  TypeError UnboundLocalError UnicodeDecodeError UnicodeEncodeError UnicodeError UnicodeTranslateError
  UnicodeWarning UserWarning ValueError Warning WindowsError ZeroDivisionError _ abs aiter all anext any ascii
  basestring bin bool breakpoint bytearray bytes callable chr classmethod compile complex copyright credits delattr
  dict dir display divmod enumerate eval exec exit filter float format frozenset get_ipython getattr globals hasattr
  hash help hex id input int isinstance issubclass iter len license list locals long map max memoryview min next
  object oct open ord pow print property quit range raw_input repr reveal_type reversed round set setattr slice
  sorted staticmethod str sum super tuple type unichr unicode vars xrange zip`;

export const knowledge: Knowledge = {
  settings,
  nulls: {
    word: 'None',
    lookups: [
      { call: 're.{,compile().}{match,search,fullmatch}', form: 'regex' },
      { call: '*.get', count: 1, form: 'map' },
      {
        call: [
          'os.{getenv,environ.get}',
          '*.request.{args,form,values,files,cookies,query_params,GET,POST,FILES,COOKIES}.get',
        ],
        count: 1,
      },
      { call: ['*.request.{headers,json,get_json(),json(),data}.get', '*.request.get_json'], count: 1 },
      { call: 'next', count: 2, form: 'default' },
      {
        call: [
          '*.objects.{first,last}',
          '*.{filter,filter_by,exclude,order_by,where,query,scalars,exec}().{first,last}',
        ],
        count: 0,
        form: 'query',
      },
      {
        call: ['*.{one_or_none,scalar_one_or_none,fetchone,fetchrow,fetch_one}', '*.{execute,mappings}().first'],
        form: 'row',
      },
      { call: ['*.query.get', '*.query().get', 'shutil.which'], count: 1 },
      { call: ['*.{db,session}.get', '{sqlalchemy,sqlmodel}.*Session().get'], count: 2, form: 'entity' },
      { call: ['*.{find_one,get_or_none}', 'django.contrib.auth.authenticate'] },
    ],
    consumers: '{len,int,float,list,sorted,sum,enumerate}',
    presentIf: '{bool,callable,hasattr}',
    safeMembers: /^__/,
    errors: ['AttributeError', 'TypeError'],
    implicit: true,
    failsInArithmetic: true,
  },
  resources: [
    {
      open: ['open', '{io,codecs,gzip,bz2,lzma,tarfile,os}.open', 'pathlib.Path().open', 'zipfile.ZipFile'],
      close: ['close'],
    },
    {
      open: [
        'socket.{socket,create_connection}',
        '{psycopg,psycopg2,pymysql,MySQLdb,mysql.connector,pyodbc,asyncpg}.connect',
      ],
      close: ['close', 'detach'],
    },
    {
      open: ['aiohttp.ClientSession', 'httpx.AsyncClient', 'sqlalchemy.create_engine().connect'],
      close: ['close', 'aclose'],
    },
    { open: 'psycopg2.pool.*().getconn', close: ['putconn', 'close'] },
  ],
  pureMethods: '*.{strip,lstrip,rstrip,lower,upper,casefold,zfill,removeprefix,removesuffix}',
  voidCalls: ['*.{sort,reverse,append,extend}', 'random.shuffle'],
  resizers: ['remove', 'pop', 'insert', 'discard', 'popitem', 'clear'],
  blockingCalls: 'time.sleep',
  regexCalls: 're.{compile,match,search,fullmatch,sub,findall,finditer,split}',
  builtins: BUILTINS,
  catchAlls: ['Exception', 'BaseException'],
  notANumber: '{math,numpy}.nan',
  traits: ['lazy-coroutines', 'strict-calls', 'function-scope', 'shared-defaults', 'boxed-values', 'percent-format'],
};

import { type Detector, matchAt, secretAt } from '../secret.ts';
import { isQuotedSecret, isSecretValue } from './assignments.ts';
import { BREAK_IN_LIST, NEXT_ITEM } from './lists.ts';
import { quotedAt } from './quoted.ts';

const QUOTE = String.raw`(?:\\?["'])?`;
/** Between two words of a command line, or of a list of arguments. */
const GAP = String.raw`(?:[ \t]{1,8}|${NEXT_ITEM})`;
/** The rest of a program's name, and the words after it in the same command, up to where one starts. */
const WORDS = String.raw`[\w.-]{2,24}(?=[\s"'\\,])(?:[^\n|;&]|(?<=\\\r?)\n|(?<!\\\r?)${BREAK_IN_LIST}){1,200}?(?<=[ \t"'])`;
const USER = String.raw`[^\s:%"']{1,100}`;

const after = (option: string) => `${WORDS}${option}(?:${GAP}|=)?${QUOTE}`;
const joinedTo = (option: string) => `${WORDS}${option}${QUOTE}`;

/** The rest of one command, which may go on over several lines. */
const REST = String.raw`(?:[^\n|;&]|(?<=\\\r?)\n){0,200}?`;
/** What shows that a command takes a password on its standard input. */
const READS_PASSWORD = String.raw`(?:-(?:password|token)-stdin|--with-token|--passphrase-fd[ =]0|passwd\b|sudo -[a-z]{0,3}S|secret (?:create|put|set) )`;
const PIPED = String.raw`(?=\S{12,260}?[ \t]{0,8}(?:\\\r?\n[ \t]{0,40})?\|\s{0,40}${REST}${READS_PASSWORD})`;
const PRINT = String.raw`(?:echo(?: -[neE]{1,2})?|printf(?: ${QUOTE}%s(?:\\{1,2}n)?${QUOTE})?) {1,8}${QUOTE}`;

const FLAGS = String.raw`(?: {1,8}-[A-Za-z]{1,8}(?: ?\d{1,6})?){0,6}`;
const OPERAND = String.raw` {1,8}(?!-)[^\s|;&]{1,200}`;
const hasFlag = (letter: string) => `(?=${FLAGS} {1,8}-[A-Za-z]{0,7}${letter})`;

/** Where a password stands with no name to tell it by. A short option means one only to some programs. */
const LOGINS: { keywords: string[]; lead: string; anyCase?: true; bare?: RegExp }[] = [
  {
    keywords: ['-u ', '--user', '--proxy-user'],
    lead: String.raw`(?<=\s)(?:-[uU] |--[\w-]{4,10}[ =])${QUOTE}[^\s:"']{1,100}:`,
  },
  { keywords: ['curl'], lead: `${after('-[A-Za-z]{0,7}?[uU]')}${USER}:` },
  // To these, a word apart from `-p` is a database or an archive.
  { keywords: ['mysql', 'mariadb', '7z ', '7za ', 'rar '], lead: joinedTo('-p') },
  { keywords: ['redis-cli', 'redis-benchmark', 'valkey-cli', 'valkey-benchmark', 'keydb-cli'], lead: after('-a') },
  {
    keywords: ['redis-cli', 'valkey-cli', 'keydb-cli'],
    lead: `${WORDS}(?:AUTH|auth) (?:[a-z][\\w-]{0,30} (?=\\S))?${QUOTE}`,
  },
  {
    keywords: ['login ', 'login"', "login'", 'sshpass', 'mongo', 'cqlsh', 'cypher-shell', 'rabbitmqadmin'],
    lead: after('-p'),
  },
  { keywords: ['sqlcmd', 'bcp ', 'mosquitto_', 'zip ', 'ipmitool'], lead: after('-P') },
  { keywords: ['ldap'], lead: after('-w') },
  { keywords: ['smbclient', 'rpcclient'], lead: `${after('-U')}${USER}%` },
  { keywords: ['openssl'], lead: `${WORDS}(?:pass:|-[kK] ${QUOTE})` },
  { keywords: ['storepass ', 'keypass '], lead: `[a-z]{7,9} ${QUOTE}` },
  { keywords: ['identified by'], lead: "identified by '", anyCase: true },
  // `chpasswd` reads `user:password`.
  {
    keywords: ['echo ', 'printf '],
    lead: String.raw`${PRINT}${PIPED}(?:${USER}:(?=[^\n|]{1,260}\|${REST}chpasswd))?`,
    bare: /[^\s"'|]{1,256}/y,
  },
  { keywords: ['<<<'], lead: String.raw`(?=<<< {0,8}[^\s<]{12})(?<=${READS_PASSWORD}${REST})<<< {0,8}${QUOTE}` },
  // After the file and the user. With `-n` there is no file.
  {
    keywords: ['htpasswd ', 'mosquitto_passwd '],
    lead: `[a-z_]{8,16}${hasFlag('b')}(?:${hasFlag('n')}${FLAGS}|${FLAGS}${OPERAND})${OPERAND} {1,8}${QUOTE}`,
  },
  { keywords: ['rabbitmqctl'], lead: `${WORDS}(?:add_user|change_password|authenticate_user)${OPERAND} {1,8}${QUOTE}` },
];

/** Without the backslash of an escaped quote after it. */
const BARE = /[^\s"']{1,256}(?<!\\(?=["']))/y;
/** In a YAML list in brackets. */
const BARE_ITEM = /[^\s,\]]{1,256}/y;

export const logins = LOGINS.map(({ keywords, lead: source, anyCase, bare = BARE }): Detector => {
  let pattern: RegExp | undefined;
  return {
    keywords,
    detect(text, at) {
      const [lead] = matchAt((pattern ??= new RegExp(source, anyCase ? 'iy' : 'y')), text, at) ?? [];
      if (!lead) return undefined;
      const start = at + lead.length;
      const quote = /(\\"|["'])(?:[^\s"']*[:%])?$/.exec(lead)?.[1] ?? '';
      const value =
        quotedAt(text, start, quote) ?? matchAt(lead.endsWith(', ') ? BARE_ITEM : bare, text, start)?.[0] ?? '';
      const isSecret = value.length >= 12 && (quote ? isQuotedSecret(value) : isSecretValue(value));
      return isSecret ? secretAt(start, value, 'password', 'shape') : undefined;
    },
  };
});

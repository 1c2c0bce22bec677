import { isPlaceholder, isRandom } from '../randomness.ts';
import { type Detector, matchAt, secretAt } from '../secret.ts';

const USER_INFO =
  /(?<=[a-z0-9]):\/\/([^\s:/"'`<>]{0,100}):(?!\d+\/)([^\s"'`<>\\]{6,256}?)@(?![^\s/"'@]{0,100}@)([\w.[\]:${}-]{1,255})/iy;

/** `${PASSWORD}`, `$PASSWORD`, `{0}`, `%s`, `%(name)s`, `[password]`. */
const TEMPLATE = /\$[{(]|^\$\w+$|\{[\w.]*\}|\{\{|%[sv(]|^%\w+%$|^\[.*\]$/;

const NOT_DEPLOYED =
  /^[^.]*$|^(?:127|0)\.|(?:^|[.-])(?:example|localhost|host|hostname|domain|foo|test|my\w+)(?:[.:-]|$)|\.(?:local|invalid|docker\.internal)\b/i;

/** A password that a person chose is not random, so it counts only when it opens a real host. */
const isChosen = (password: string, host: string) =>
  /^[^/]{8,}$/.test(password) &&
  /\d/.test(password) &&
  /[a-z]/i.test(password) &&
  !/^(?:my|the|test)?[_-]?(?:p(?:[a4@]|%40)ss(?:w[o0]r?d)?|s[e3]cr[e3]t)[\d!_-]*$/i.test(password) &&
  !NOT_DEPLOYED.test(host) &&
  !isPlaceholder(password);

const userInfo: Detector = {
  keywords: ['://'],
  detect(text, at) {
    const [, user = '', password, host = ''] = matchAt(USER_INFO, text, at) ?? [];
    if (!password || TEMPLATE.test(password)) return undefined;
    const plain = password.replace(/%[0-9A-F]{2}/gi, '-');
    if (!(plain.length >= 10 && isRandom(plain)) && !isChosen(password, host)) return undefined;
    return secretAt(at + '://:'.length + user.length, password, 'password in a URL', 'url');
  },
};

const TOKEN_AS_USER = /(?<=https?):\/\/([\w-]{32,200})(?::x-oauth-basic|:)?@(?:github|gitlab|bitbucket|dev\.azure)\./y;

const gitToken: Detector = {
  keywords: ['://'],
  detect(text, at) {
    const [, value] = matchAt(TOKEN_AS_USER, text, at) ?? [];
    return value && isRandom(value) ? secretAt(at + '://'.length, value, 'token in a URL', 'url') : undefined;
  },
};

const SIGNATURE = /(?<=[?&;])sig=([A-Za-z0-9%+/]{42,80}(?:%3[dD]|=))/y;

const sharedAccessSignature: Detector = {
  keywords: ['sig='],
  detect(text, at) {
    const [, value] = matchAt(SIGNATURE, text, at) ?? [];
    return value && isRandom(value) ? secretAt(at + 'sig='.length, value, 'signature in a URL', 'shape') : undefined;
  },
};

export const urls = [userInfo, gitToken, sharedAccessSignature];

import type { AnalysisRule } from '../rule.ts';
import { fileRule, inJavaScript, inPython } from './define.ts';
import type { SettingId } from './knowledge.ts';
import { findUsage } from './usage.ts';

type Setting = Pick<AnalysisRule, 'severity' | 'cwe' | 'summary' | 'details' | 'fix' | 'examples'> & { id: SettingId };

/** What each one looks like is in `libraries/`. */
const settingRule = (rule: Setting) =>
  fileRule({
    ...rule,
    appliesTo: ({ settings }) => settings?.[rule.id],
    check(context, { settings }) {
      const reported = new Set<number>();
      for (const usage of settings?.[rule.id] ?? []) {
        findUsage(context, usage, (at) => {
          if (!reported.has(at.start)) context.report(at, { message: usage.message ?? `${rule.summary}.` });
          reported.add(at.start);
        });
      }
    },
  });

const CRYPTO = "import crypto from 'node:crypto';\n";

export const rules = [
  settingRule({
    id: 'weak-hash',
    severity: 'medium',
    cwe: 328,
    summary: 'A broken hash function is used',
    details: 'MD5 and SHA-1 collisions can be made at will. A use that is named as a cache key or a checksum passes.',
    fix: 'Use SHA-256. For passwords, use scrypt, Argon2 or bcrypt.',
    examples: inPython(
      ['import hashlib\ndef store(password):\n    return hashlib.md5(password.encode()).hexdigest()'],
      [
        'import hashlib\ndef etag(body):\n    return hashlib.md5(body).hexdigest()',
        'import hashlib\ndef digest(data):\n    return hashlib.md5(data, usedforsecurity=False).hexdigest()',
      ],
    ),
  }),
  settingRule({
    id: 'weak-cipher',
    severity: 'high',
    cwe: 327,
    summary: 'A broken cipher or mode is used',
    details: 'DES, 3DES, RC2, RC4 and Blowfish can be attacked in practice, and ECB mode shows patterns in the data.',
    fix: 'Use AES-GCM or ChaCha20-Poly1305, with a new random nonce for each message.',
    examples: inJavaScript(
      [`${CRYPTO}export const open = (key) => crypto.createCipheriv('aes-128-ecb', key, null);`],
      [`${CRYPTO}export const open = (key, iv) => crypto.createCipheriv('aes-256-gcm', key, iv);`],
    ),
  }),
  settingRule({
    id: 'weak-key',
    severity: 'high',
    cwe: 326,
    summary: 'A key is too short',
    details: 'RSA, DSA and Diffie-Hellman keys of under 2048 bits are within reach of a well-funded attacker.',
    fix: 'Use at least 2048 bits, or Ed25519.',
    examples: inJavaScript(
      [`${CRYPTO}crypto.generateKeyPairSync('rsa', { modulusLength: 1024 });`],
      [`${CRYPTO}crypto.generateKeyPairSync('rsa', { modulusLength: 3072 });`],
    ),
  }),
  settingRule({
    id: 'fixed-iv',
    severity: 'high',
    cwe: 329,
    summary: 'Every message is encrypted with the same IV or nonce',
    details: 'A repeated IV shows which messages start alike. With GCM or CTR, it gives away their content.',
    fix: 'Make a random IV for each message, and store it beside the ciphertext.',
    examples: inJavaScript(
      [
        `${CRYPTO}const IV = Buffer.alloc(16);\nexport const open = (key) => crypto.createCipheriv('aes-256-cbc', key, IV);`,
      ],
      [`${CRYPTO}export const open = (key) => crypto.createCipheriv('aes-256-gcm', key, crypto.randomBytes(12));`],
    ),
  }),
  settingRule({
    id: 'weak-random',
    severity: 'high',
    cwe: 338,
    summary: 'A secret comes from a predictable random generator',
    details: 'A few outputs of an ordinary generator give away the rest. Shuffling, sampling and jitter pass.',
    fix: "Use the system's generator: `crypto.randomBytes`, the `secrets` module, `SecureRandom` or `crypto/rand`.",
    examples: inJavaScript(
      ['export const resetToken = () => Math.random().toString(36).slice(2);'],
      ['export const retryDelay = () => Math.random() * 1000;'],
    ),
  }),
  settingRule({
    id: 'disabled-tls-check',
    severity: 'high',
    cwe: 295,
    summary: "The other side's certificate or host key is not checked",
    details: 'Anyone on the network path can then read and change the traffic. A setting that the user chooses passes.',
    fix: 'Leave the check on. To trust a private authority, pass its certificate.',
    examples: inPython(
      ["import requests\nrequests.get('https://example.com', verify=False)"],
      ["import requests\nrequests.get('https://example.com', verify='company-ca.pem')"],
    ),
  }),
  settingRule({
    id: 'obsolete-tls',
    severity: 'medium',
    cwe: 326,
    summary: 'A version of TLS before 1.2 is allowed',
    details: 'SSL, TLS 1.0 and TLS 1.1 have known attacks, and are deprecated by RFC 8996.',
    fix: 'Remove the setting, or ask for TLS 1.2 or later.',
    examples: inPython(
      ['import ssl\nssl.SSLContext(ssl.PROTOCOL_TLSv1)'],
      ['import ssl\nssl.create_default_context()'],
    ),
  }),
  settingRule({
    id: 'insecure-cookie',
    severity: 'medium',
    cwe: 614,
    summary: 'A session cookie is not both Secure and HttpOnly',
    details: 'It can then be sent in clear text, or be read by a script. Cookies that hold a preference pass.',
    fix: "Set the cookie's Secure and HttpOnly flags.",
    examples: inJavaScript(
      ["export const signIn = (res, id) => res.cookie('session', id, { httpOnly: true });"],
      [
        "export const signIn = (res, id) => res.cookie('session', id, { httpOnly: true, secure: true });",
        "export const remember = (res, theme) => res.cookie('theme', theme);",
      ],
    ),
  }),
  settingRule({
    id: 'unverified-token',
    severity: 'high',
    cwe: 347,
    summary: 'A token is accepted without a valid signature',
    details: 'Anyone can then write a token that says what they like.',
    fix: 'Verify the signature, and list the algorithms that you use.',
    examples: inPython(
      ["import jwt\ndef user(token):\n    return jwt.decode(token, options={'verify_signature': False})"],
      ["import jwt\ndef user(token, key):\n    return jwt.decode(token, key, algorithms=['HS256'])"],
    ),
  }),
  settingRule({
    id: 'permissive-cors',
    severity: 'medium',
    cwe: 942,
    summary: "Any site may make requests with the user's cookies",
    details: 'The server echoes every origin and allows credentials. A public API without credentials passes.',
    fix: 'List the origins that may send credentials.',
    examples: inJavaScript(
      ["import cors from 'cors';\nexport default cors({ origin: true, credentials: true });"],
      ["import cors from 'cors';\nexport default cors({ origin: ['https://example.com'], credentials: true });"],
    ),
  }),
  settingRule({
    id: 'debug-server',
    severity: 'high',
    cwe: 489,
    summary: 'A debugger listens on every network interface',
    details: 'It runs code for whoever can reach it. Debugging on localhost passes.',
    fix: 'Listen on 127.0.0.1 while debugging, or turn debugging on from the environment.',
    examples: inPython(
      ["from flask import Flask\napp = Flask(__name__)\napp.run(host='0.0.0.0', debug=True)"],
      ['from flask import Flask\napp = Flask(__name__)\napp.run(debug=True)'],
    ),
  }),
  settingRule({
    id: 'disabled-escaping',
    severity: 'medium',
    cwe: 116,
    summary: 'A template engine is told not to escape HTML',
    details: 'Every value in every template can then carry a script.',
    fix: 'Leave escaping on, and mark the few values that are safe HTML.',
    examples: inJavaScript(
      ["import nunjucks from 'nunjucks';\nnunjucks.configure('views', { autoescape: false });"],
      ["import nunjucks from 'nunjucks';\nnunjucks.configure('views');"],
    ),
  }),
  settingRule({
    id: 'insecure-temporary-file',
    severity: 'medium',
    cwe: 377,
    summary: 'A temporary file is named before it is made',
    details: 'Another user can put a link at that name first.',
    fix: 'Use a call that makes and opens the file in one step, such as `tempfile.NamedTemporaryFile`.',
    examples: inPython(
      ['import tempfile\npath = tempfile.mktemp()'],
      ['import tempfile\nhandle, path = tempfile.mkstemp()'],
    ),
  }),
];

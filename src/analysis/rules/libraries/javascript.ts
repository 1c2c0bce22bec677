import { cookieWithout } from '../cookies.ts';
import type { Condition, Knowledge } from '../knowledge.ts';

const option = (argument: number, field: string, ...is: NonNullable<Condition['is']>) => ({ argument, field, is });
const flagsIn = (argument: number) => ['secure', 'httpOnly'].map((field) => ({ argument, field }));
const IS_FALSE = [{ argument: 0, is: [false] }];

const settings: Knowledge['settings'] = {
  'weak-hash': [
    { call: 'crypto.{createHash,hash}', when: [{ argument: 0, text: /^md[245]$/i }], purpose: 'not-checksums' },
    {
      call: ['crypto.{createHash,hash}', '*.subtle.digest'],
      when: [{ argument: 0, text: /^sha-?1$/i }],
      purpose: 'secrets',
    },
    { call: ['{md5,sha1,js-md5,crypto-js/md5,crypto-js/sha1}', 'crypto-js.{MD5,SHA1}'], purpose: 'secrets' },
  ],
  'weak-cipher': [
    { call: 'crypto.createCipheriv', when: [{ argument: 0, text: /^(?:des|rc[24]|bf|blowfish)|ecb$/i }] },
    { call: 'crypto.createCipher', message: 'This call derives its key with MD5, and reuses one IV.' },
    { call: 'crypto-js.{DES,TripleDES,RC4,Blowfish}.encrypt' },
    { read: 'crypto-js.mode.ECB' },
  ],
  'weak-key': [
    { option: 'modulusLength', when: [{ argument: 0, below: 2048 }] },
    { call: 'crypto.createDiffieHellman', when: [{ argument: 0, below: 2048 }] },
  ],
  'fixed-iv': [
    {
      call: 'crypto.createCipheriv',
      when: [{ argument: 2, fixed: true }],
      unless: [{ argument: 0, text: /ecb$|^rc4|wrap/i }],
    },
  ],
  'weak-random': [
    { call: ['Math.random', 'crypto.pseudoRandomBytes', 'lodash.{random,sample,sampleSize}'], purpose: 'secrets' },
  ],
  'disabled-tls-check': [
    { option: '{rejectUnauthorized,strictSSL}', when: IS_FALSE },
    { assign: '*.rejectUnauthorized', when: IS_FALSE },
    { assign: '*.NODE_TLS_REJECT_UNAUTHORIZED', when: [{ argument: 0, is: ['0', 0] }] },
    {
      option: '{tlsInsecure,tlsAllowInvalidCertificates,tlsAllowInvalidHostnames}',
      when: [{ argument: 0, is: [true] }],
    },
  ],
  'obsolete-tls': [
    {
      option: '{minVersion,maxVersion,secureProtocol}',
      when: [{ argument: 0, text: /^(?:TLSv1(?:[._]1)?|SSLv3)(?:_[a-z_]+)?$/ }],
    },
  ],
  'insecure-cookie': [
    ...cookieWithout(
      ['*.{res,response,reply}.{cookie,setCookie}', '{express,fastify}*.{cookie,setCookie}'],
      0,
      flagsIn(2),
    ),
    ...cookieWithout('hono/cookie.setCookie', 1, flagsIn(3)),
    ...cookieWithout(['next/headers.cookies().set', 'next/server.*.cookies.set'], 0, flagsIn(2)),
    { call: '{express-session,@fastify/session}', when: [option(0, 'cookie.secure', false)] },
    { call: '{express-session,@fastify/session}', when: [option(0, 'cookie.httpOnly', false)] },
    { call: 'cookie-session', when: [option(0, 'httpOnly', false)] },
  ],
  'unverified-token': [
    { call: 'jsonwebtoken.sign', when: [option(2, 'algorithm', 'none')] },
    { call: 'jwt-simple.decode', when: [{ argument: 2, is: [true] }] },
    { option: 'algorithms', when: [{ argument: 0, is: ['none'] }] },
  ],
  'permissive-cors': [
    { call: 'cors', when: [option(0, 'origin', true), option(0, 'credentials', true)] },
    {
      call: '*.register',
      when: [{ argument: 0, named: '@fastify/cors' }, option(1, 'origin', true), option(1, 'credentials', true)],
    },
    { call: '*.enableCors', when: [option(0, 'origin', true), option(0, 'credentials', true)] },
  ],
  'debug-server': [{ call: 'inspector.open', when: [{ argument: 1, is: ['0.0.0.0', '::'] }] }],
  'disabled-escaping': [
    { call: 'nunjucks.{configure,Environment}', when: [option(1, 'autoescape', false)] },
    { call: 'nunjucks.configure', when: [option(0, 'autoescape', false)] },
  ],
};

export const knowledge: Knowledge = {
  settings,
  nulls: {
    word: 'null or undefined',
    lookups: [
      { call: '*.{find,findLast}', count: 1, form: 'search', gives: 'undefined' },
      { call: '*.get', count: 1, form: 'map', gives: 'undefined' },
      { call: '*.{match,exec}', count: 1, form: 'regex', gives: 'null' },
      { call: ['URLSearchParams().get', '*.{searchParams,useSearchParams(),formData(),cookies()}.get'], count: 1 },
      { call: ['*.{req,request}.{headers,cookies}.get', 'next/headers.{cookies,headers}().get'], count: 1 },
      { call: ['*.req.{get,header,query}', '*.ctx.cookies.get', '{localStorage,sessionStorage}.getItem'], count: 1 },
      { call: 'hono/cookie.getCookie', count: 2 },
      {
        call: '*.{findUnique,findFirst,findOne,findOneBy,findById,findByPk,findByIdAndUpdate,findByIdAndDelete}',
        pending: true,
      },
      { call: '*.{findOne,findById}().{lean,exec,populate,select}', pending: true },
      { call: ['*.{executeTakeFirst,oneOrNone,getOne}', '*.{where,bind}().first'], form: 'row', pending: true },
      { call: '*.prepare().get', form: 'row' },
    ],
    members: '*.{req,request}.headers.{authorization,cookie,referer,origin}',
    safeMembers: /^(?:then|catch|finally)$/,
    states: 'react.useState',
    consumers: 'Object.{keys,values,entries}',
    presentIf: ['Array.isArray', 'Boolean'],
    absentIf: 'lodash.{isNil,isEmpty}',
    implicit: true,
  },
  resources: [
    { open: 'fs.{open,openSync,opendirSync}', close: ['close', 'closeSync'] },
    { open: ['pg.Pool().connect', 'mysql.*.getConnection'], close: ['release', 'end', 'destroy', 'releaseConnection'] },
    { open: 'mysql.createConnection', close: ['end', 'destroy'] },
    { open: '*.createQueryRunner', close: ['release'] },
    { open: ['puppeteer.launch', 'playwright.{chromium,firefox,webkit}.launch'], close: ['close'] },
  ],
  pureMethods:
    '*.{trim,trimStart,trimEnd,toLowerCase,toUpperCase,padStart,padEnd,toFixed,toSorted,toReversed,toSpliced,substring}',
  voidCalls: '*.forEach',
  resizers: ['splice', 'shift', 'unshift'],
  predicates: ['filter', 'find', 'findIndex', 'findLast', 'findLastIndex', 'some', 'every', 'sort', 'toSorted'],
  responses: ['*.res.{send,json,redirect,sendStatus,render}', '*.res.status().{send,json,end,render}'],
  regexCalls: 'RegExp',
  notANumber: ['NaN', 'Number.NaN'],
  traits: ['identity-equality', 'typeof', 'react'],
};

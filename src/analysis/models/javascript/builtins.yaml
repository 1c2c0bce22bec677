# The language itself.
aliases:
  fetch: '{globalThis,window,global,self}.fetch'
  eval: '{globalThis,window,global}.eval'
  URL: '{globalThis,window,url}.URL'
  URLSearchParams: '{globalThis,window,url}.URLSearchParams'
  Buffer: buffer.Buffer

sinks:
  - { kind: code, call: eval }
  - { kind: code, call: Function, argument: '*' }
  - { kind: code, call: '{require,import}' }
  - { kind: code, call: '{setTimeout,setInterval}', when: { text: '[(;=]' } }

functions:
  new-list: '{Set,WeakSet,Array.from,Array.fromAsync}'
  new-map: '{Map,WeakMap,Object.fromEntries}'
  list-of: '{Array,Array.of}'
  extend: Object.assign
  get: Reflect.get
  set: Reflect.set
  remove: Reflect.deleteProperty
  keys: '{Object.keys,Object.getOwnPropertyNames,Reflect.ownKeys}'
  values: Object.values
  entries: Object.entries
  contains: '{Object.hasOwn,Reflect.has,Object.prototype.hasOwnProperty.call}'
  identity: '{Object,Object.freeze,Object.seal,Object.create,structuredClone,Promise.resolve,Promise.all,Proxy}'
  next: '{Promise.race,Promise.any}'
  text: String
  regex: RegExp
  url: '{URL,URL.parse}'
  promise: Promise
  later: '{setTimeout,setInterval,setImmediate,queueMicrotask,requestAnimationFrame}'
  apply: Reflect.apply

methods:
  append: '*.{push,add}'
  prepend: '*.unshift'
  concat: '*.concat'
  get: '*.{get,getAll,at}'
  set: '*.set'
  remove-value: '*.delete'
  remove: '*.{pop,delete}'
  remove-first: '*.shift'
  clear: '*.clear'
  keys: '*.keys'
  values: '*.values'
  entries: '*.entries'
  slice: '*.slice'
  reorder: '*.{sort,reverse,toSorted,toReversed,flat}'
  next: '*.next'
  join: '*.join'
  each: '*.forEach'
  map: '*.map'
  flat-map: '*.flatMap'
  filter: '*.filter'
  find: '*.{find,findLast}'
  every: '*.every'
  some: '*.some'
  reduce: '*.{reduce,reduceRight}'
  then: '*.then'
  catch: '*.{catch,finally}'
  call: '*.call'
  apply: '*.apply'
  bind: '*.bind'
  text: '*.{toString,valueOf}'
  replace: '*.replaceAll'
  replace-first: '*.replace'
  contains: '*.{includes,has,hasOwnProperty}'
  starts-with: '*.startsWith'
  ends-with: '*.endsWith'
  index-of: '*.indexOf'
  last-index-of: '*.lastIndexOf'
  substring: '*.{substring,substr}'
  search: '*.{test,exec,match}'

propagators:
  - { call: '*.{toLowerCase,toUpperCase,toLocaleLowerCase,toLocaleUpperCase,trim}', from: receiver, vouches: all }
  - { call: '*.split', from: receiver, vouches: [path] }
  - { call: '*.{padStart,padEnd}' }
  - { call: '*.concat', when: { argument: receiver, text: '[^\0]' } }
  - { call: '{JSON.parse,JSON5.parse}', from: 0, parses: true }
  - {
      call: '{JSON.stringify,String.raw,Symbol,Symbol.for,Error,TypeError,RangeError,TextDecoder().decode,TextEncoder().encode}',
    }
  - { call: '{URLSearchParams,Promise.allSettled,Blob,Uint8Array}' }
  - { call: '{decodeURIComponent,decodeURI,unescape,atob}', decodes: true }
  - { read: '{URL().searchParams,URL.parse().searchParams,url.parse().query}', decodes: true }
  - { call: '{Number,BigInt}', vouches: all }

sanitizers:
  - call: '{Number,BigInt,Boolean,parseInt,parseFloat,isNaN,isFinite,Date,Date.parse,Number.*,Math.*,Array.isArray}'
  - call: '*.{toFixed,charCodeAt,codePointAt,localeCompare,findIndex,toISOString,getTime}'
  - { call: '{encodeURIComponent,escape,btoa}', kinds: [xss, path, ssrf, redirect, template, xxe, code] }
  - { call: encodeURI, kinds: [xss] }
  - { call: 'URLSearchParams().toString', kinds: [xss, path, ssrf, redirect, template] }
  # The result is one string literal.
  - { call: JSON.stringify, kinds: [code] }

validators:
  - call: '{isFinite,Number.isFinite,Number.isInteger,Number.isSafeInteger}'
  - { call: '{isNaN,Number.isNaN}', outcome: false }

vouchers:
  - { member: '{hostname,host,origin,href}', kinds: [ssrf, redirect] }
  - { member: protocol, kinds: [xss] }

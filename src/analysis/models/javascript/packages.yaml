# HTTP clients, templates, parsers and utilities.
aliases:
  axios: 'axios.{create(),AxiosInstance(),Axios()}'
  got: 'got.{got,extend()}'
  ky: 'ky.{create,extend}()'
  fetch: '{node-fetch,cross-fetch,cross-fetch.fetch,isomorphic-fetch,undici.fetch,ofetch.ofetch}'
  libxmljs: libxmljs2
  lodash: '{lodash-es,underscore}'
  puppeteer.Page():
    - '{puppeteer,puppeteer-core,playwright.chromium}.launch(){,.newContext()}.newPage()'
    - playwright.Page()

sinks:
  - { kind: ssrf, call: '{fetch,undici.request,http.get,http.request,ws,ws.WebSocket,puppeteer.Page().goto}' }
  - { kind: ssrf, call: '{axios,got,ky,superagent,needle,request}{,.get,.post,.put,.patch,.delete,.head,.stream}' }
  - {
      kind: ssrf,
      call: '{axios,axios.request,axios.create,got,request,http.get,http.request}',
      field: [url, uri, baseURL, host, hostname],
    }
  - { kind: ssrf, call: 'net.{connect,createConnection}', field: host }
  - { kind: ssrf, call: 'net.{connect,createConnection}', argument: 1 }

  - kind: template
    call:
      - '{ejs,pug}.{render,compile}'
      - '{handlebars.compile,lodash.template,dot.template,dot.compile,mustache.render}'
      - '{nunjucks,nunjucks.Environment(),nunjucks.configure()}.renderString'
  - { kind: xss, call: '{handlebars.SafeString,nunjucks.runtime.SafeString}' }
  - { kind: code, call: '{safe-eval,notevil}' }
  - { kind: xpath, call: 'xpath.{select,select1,evaluate,parse,useNamespaces()}' }
  - {
      kind: xxe,
      call: 'libxmljs.{parseXml,parseXmlString,parseXmlAsync}',
      when: { argument: 1, field: noent, is: true },
    }
  - {
      kind: deserialization,
      call: '{node-serialize.unserialize,serialize-to-js.deserialize,funcster.deepDeserialize,cryo.parse}',
    }
  - { kind: path, call: '{sharp().toFile,*.mv}' }

functions:
  get: lodash.get
  extend: 'lodash.{assign,merge,extend,defaults}'
  identity: 'lodash.{clone,cloneDeep,omit,pick,compact,uniq,debounce,throttle,once,memoize}'
  map: lodash.map
  filter: lodash.filter
  find: lodash.find
  each: 'lodash.{each,forEach}'
  contains: 'lodash.{includes,has}'
  text: lodash.toString

propagators:
  - { call: 'lodash.{trim,toLower,toUpper}', vouches: all }
  - { call: 'lodash.{capitalize,truncate,join,split,first,last,castArray}' }
  - { call: '{js-yaml.load,yaml.parse}', from: 0, parses: true }
  - { call: '{he.decode,he.unescape,html-entities.decode,lodash.unescape,validator.unescape}', decodes: true }
  - { call: '{url-join,dedent,validator.trim}' }

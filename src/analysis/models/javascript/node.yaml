# Node's standard library, and packages that stand in for parts of it.
aliases:
  fs: '{fs/promises,fs.promises,fs-extra,graceful-fs}'
  path: '{path/posix,path.posix,path/win32,path.win32,pathe,upath}'
  http: '{https,http2}'
  child_process.spawn: '{cross-spawn,cross-spawn.sync,cross-spawn.spawn}'
  http.IncomingMessage(): http.Http2ServerRequest()

sources:
  - { name: '{http.IncomingMessage().url,{http.IncomingMessage(),express.Request()}[]}', harmless: [nosql] }
  - { name: 'http.IncomingMessage().headers', container: true, harmless: [nosql] }

handlers:
  - call: 'http.{createServer,createSecureServer}'
    parameters: ['http.IncomingMessage()', 'http.ServerResponse()']
  - call: '{http.IncomingMessage(),express.Request()}.{on,once}'
    when: { is: data }
    parameters: [untrusted]
    inline: true

marks:
  - {
      mark: html,
      call: '*.{setHeader,header,set}',
      when: [{ text: '^content-type$' }, { argument: 1, text: 'html|svg' }],
    }
  - mark: not-html
    call: '*.{setHeader,header,set}'
    when: [{ text: '^content-type$' }, { argument: 1 }]
    unless: { argument: 1, text: 'html|svg' }
  - {
      mark: html,
      call: '*.{writeHead,set,headers,header}',
      when: { argument: '*', field: content-type, text: 'html|svg' },
    }
  - mark: not-html
    call: '*.{writeHead,set,headers,header}'
    when: { argument: '*', field: content-type }
    unless: { argument: '*', field: content-type, text: 'html|svg' }

sinks:
  - { kind: xss, call: '{http.ServerResponse(),express.Response()}.{write,end}', unless: { mark: not-html } }
  - { kind: redirect, call: '{http.ServerResponse(),express.Response()}.writeHead', argument: [1, 2], field: location }
  - kind: redirect
    call: '{http.ServerResponse(),express.Response()}.{setHeader,set,header}'
    argument: 1
    when: { text: '^location$' }

  - { kind: command, call: 'child_process.{exec,execSync,spawn,spawnSync,execFile,execFileSync,fork}' }
  - kind: command
    call: '{child_process.{spawn,spawnSync,execFile,execFileSync},execa,execa.execa,execa.execaSync}'
    argument: 1
    deep: true
    when: { argument: [1, 2], field: shell }
    unless: { argument: [1, 2], field: shell, is: false }
  # Later arguments of `sh -c` are the script's parameters, not part of it.
  - kind: command
    call: '{child_process.{spawn,spawnSync,execFile,execFileSync},execa,execa.execa,execa.execaSync}'
    argument: 1
    field: '1'
    when:
      [
        { text: '(^|[/\\])(sh|bash|zsh|dash|cmd|powershell|pwsh)(\.exe)?$' },
        { argument: 1, field: '0', text: '^[-/]\w*c(ommand)?$' },
      ]
  - {
      kind: command,
      call: '{execa,execa.{execa,execaSync,execaCommand,execaCommandSync,command,commandSync},shelljs.exec}',
    }
  - { kind: command, call: '{ssh2.Client().exec,node-ssh.NodeSSH().execCommand,Bun.spawn}' }

  - { kind: code, call: 'vm.{runInContext,runInNewContext,runInThisContext,compileFunction,Script}' }
  - { kind: code, call: 'vm2.{VM,NodeVM}().run' }
  - { kind: code, call: worker_threads.Worker }

  - kind: path
    call: 'fs.{readFile,writeFile,appendFile,open,opendir,readdir,readlink,unlink,rm,rmdir,mkdir,truncate,chmod,chown}{,Sync}'
  - {
      kind: path,
      call: 'fs.{remove,emptyDir,ensureDir,ensureFile,outputFile,outputJson,readJson,readJSON,writeJson,writeJSON}{,Sync}',
    }
  - { kind: path, call: 'fs.{copyFile,cp,rename,link,symlink,copy,move}{,Sync}', argument: [0, 1] }
  - {
      kind: path,
      call: '{fs.createReadStream,fs.createWriteStream,rimraf,rimraf.rimraf,rimraf.sync,Bun.file,Bun.write}',
    }
  - { kind: path, call: 'Deno.{readFile,readTextFile,writeFile,writeTextFile,open,remove}' }

functions:
  promisify: util.promisify
  format: util.format
  later: process.nextTick
  exit: process.exit
  assert: '{assert,assert.ok,assert/strict,assert/strict.ok,tiny-invariant,invariant}'
  url: 'url.{parse,resolve}'

methods:
  subscribe: '*.{on,once,addListener}'
  publish: '*.emit'

propagators:
  - { call: 'path.{join,resolve,normalize,relative}', normalizes: true, vouches: [path] }
  - { call: 'fs.realpath{,Sync}', normalizes: true, vouches: [path] }
  - { call: path.dirname, vouches: [path] }
  - { call: 'path.{format,parse,toNamespacedPath}' }
  - { call: 'url.{format,fileURLToPath,pathToFileURL}' }
  - { call: Buffer.from, from: 0, when: { argument: 1, is: [base64, base64url] }, decodes: true }
  - { call: '{Buffer,Buffer.from,Buffer.concat,zlib.gunzipSync,zlib.inflateSync,util.inspect}' }
  - { call: '{querystring.parse,querystring.decode,qs.parse}', parses: true }
  - { call: querystring.unescape, decodes: true }
  - { call: 'stream/consumers.{text,buffer,json}' }

sanitizers:
  - { call: 'path.{basename,extname}', kinds: [path] }
  - { call: '{querystring.stringify,querystring.escape,qs.stringify}', kinds: [xss, path, ssrf, redirect] }
  - { call: '*.toString', when: { is: [hex, base64url] } }
  - { call: '*.toString', when: { is: base64 }, kinds: [sql, command, code, template, xss, ldap, xpath, xxe] }
  - { call: '{shell-quote.quote,shell-escape,shescape.quote,shescape.Shescape().quote,shlex.quote}', kinds: [command] }
  - { call: '{sanitize-filename,filenamify}', kinds: [path] }
  - call: '{slugify,slug,@sindresorhus/slugify,ms}'

validators:
  # A host is looked up ahead of a request in order to refuse private addresses.
  - { call: '{dns,dns/promises,dns.promises}.{lookup,resolve,resolve4}', argument: 0, kinds: [ssrf], outcome: returns }
  - call: 'net.{isIP,isIPv4,isIPv6}'
    kinds: [sql, nosql, command, code, template, ldap, xpath, path, xss, xxe, trust]
  - { call: '{is-path-inside,path-is-inside}', kinds: [path] }

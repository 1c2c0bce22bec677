aliases:
  '@koa/router()':
    - '{koa-router,@koa/router.Router}()'
    - '@koa/router().{use,all,get,post,put,patch,delete}()'
  koa(): koa().use()
  koa.Context():
    - '{koa.ParameterizedContext,@koa/router.RouterContext,koa-router.RouterContext}()'
    - koa.Context().response
  http.IncomingMessage(): koa.Context().req
  http.ServerResponse(): koa.Context().res

sources:
  - { name: 'koa.Context().request.{body,files}', container: true }
  - { name: 'koa.Context(){,.request}.{query,params,headers,header}', container: true, harmless: [nosql] }
  - { name: 'koa.Context(){,.request}.{querystring,search,rawBody,get(),cookies.get()}', harmless: [nosql] }
  - { name: 'koa.Context(){,.request}.{url,originalUrl,path}', harmless: [nosql], local: true }

handlers:
  - { call: '{koa,@koa/router}().use', parameters: ['koa.Context()', next], middleware: true }
  - { call: '@koa/router().{all,get,post,put,patch,delete,del}', parameters: ['koa.Context()', next] }
  - { type: '{koa,@koa/router}.Middleware', parameters: ['koa.Context()'] }
  - { signature: ['^ctx$'], parameters: ['koa.Context()'] }

marks:
  - { mark: html, assign: 'koa.Context().type', when: { text: 'html|svg' } }
  - { mark: not-html, assign: 'koa.Context().type', unless: { text: 'html|svg' } }

sinks:
  # Koa sends text as HTML when it starts with a tag.
  - { kind: xss, assign: 'koa.Context().body', when: { text: '^\s*<' }, unless: { mark: not-html } }
  - { kind: xss, assign: 'koa.Context().body', when: { mark: html } }
  - { kind: redirect, call: 'koa.Context().redirect' }
  - { kind: path, call: koa-send, argument: 1, unless: { argument: 2, field: root } }
  - { kind: trust, assign: 'koa.Context().session.{role,roles,isAdmin,admin,permissions,userId,user_id,uid}' }

methods:
  exit: 'koa.Context().throw'

functions:
  assert: koa.Context().assert

aliases:
  hono.Hono():
    - '{hono/tiny.Hono,hono/quick.Hono,@hono/zod-openapi.OpenAPIHono}()'
    - 'hono.Hono().{basePath,route,use,on,all,get,post,put,patch,delete}()'
  Request(): hono.Context().req.raw

sources:
  - { name: 'hono.Context().req.json()', container: true }
  - {
      name: 'hono.Context().req.{query,queries,param,header,text,parseBody,formData,valid,arrayBuffer}()',
      harmless: [nosql],
    }
  - { name: 'hono.Context().req.{url,path}', harmless: [nosql], local: true }
  - { name: 'hono/cookie.getCookie()', harmless: [nosql] }

handlers:
  - { call: 'hono.Hono().use', parameters: ['hono.Context()', next], middleware: true }
  - call: 'hono.Hono().{on,all,get,post,put,patch,delete,notFound}'
    parameters: ['hono.Context()', next]
    restricted: ':(\w+)\{(?:\\[dw]|\[[\w-]+\]|[\w|+(),{}])+\}'
  - {
      call: '*.{get,post,put,patch,delete}',
      when: { text: ^/ },
      signature: [^c$],
      parameters: ['hono.Context()', next],
    }
  - { type: 'hono.{Handler,MiddlewareHandler}', parameters: ['hono.Context()'] }
  - { call: 'hono/factory.createMiddleware', parameters: ['hono.Context()', next] }

sinks:
  - { kind: xss, call: 'hono.Context().html' }
  - { kind: xss, call: 'hono.Context().{body,newResponse}', when: { mark: html } }
  - {
      kind: xss,
      call: 'hono.Context().{body,newResponse}',
      when: { argument: [1, 2], field: content-type, text: html },
    }
  - { kind: xss, call: hono/html.raw }
  - { kind: redirect, call: 'hono.Context().redirect' }
  - { kind: ssrf, call: hono/proxy.proxy }

methods:
  keep: 'hono.Context().set'
  recall: 'hono.Context().get'

functions:
  schema-map: hono/validator.validator
  schema-all: '@hono/{zod-validator.zValidator,valibot-validator.vValidator,standard-validator.sValidator,typebox-validator.tbValidator}'

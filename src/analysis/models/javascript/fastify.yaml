aliases:
  fastify():
    - 'fastify.{fastify,Fastify,FastifyInstance}()'
    - 'fastify().{withTypeProvider,register,addHook,route,all,get,post,put,patch,delete}()'
  fastify.FastifyReply(): 'fastify.FastifyReply().{code,status,type,header,headers,setCookie,clearCookie}()'
  http.IncomingMessage(): fastify.FastifyRequest().raw
  http.ServerResponse(): fastify.FastifyReply().raw
  pg.Pool(): '{fastify(),fastify.FastifyRequest().server}.pg'
  mysql.Connection(): '{fastify(),fastify.FastifyRequest().server}.mysql'
  mongodb.Db(): '{fastify(),fastify.FastifyRequest().server}.mongo.db'

sources:
  - { name: 'fastify.FastifyRequest().body', container: true }
  - { name: 'fastify.FastifyRequest().{query,params,headers,cookies}', container: true, harmless: [nosql] }
  - { name: 'fastify.FastifyRequest().{file,files,parts}()', container: true, harmless: [nosql] }
  - { name: 'fastify.FastifyRequest().{url,originalUrl}', harmless: [nosql], local: true }
  - { name: 'fastify.FastifyRequest().{hostname,host}', harmless: [nosql, path, redirect] }

handlers:
  - call: 'fastify().{all,get,post,put,patch,delete,head,options,route,setNotFoundHandler}'
    parameters: ['fastify.FastifyRequest()', 'fastify.FastifyReply()', next]
    schemas: [schema.querystring, schema.query, schema.params, schema.body, schema.headers]
    returns: xss
    returnsWhen: html
  - call: 'fastify().addHook'
    when: { text: '^(onRequest|pre)' }
    middleware: true
    parameters: ['fastify.FastifyRequest()', 'fastify.FastifyReply()', next]
  - { call: '{fastify().register,fastify-plugin}', parameters: ['fastify()'], inline: true }
  - { signature: ['^(fastify|instance)$'], parameters: ['fastify()'] }
  - type:
      - 'fastify.FastifyPlugin{,Async,Callback}'
      - '{@fastify/type-provider-typebox.FastifyPluginAsyncTypebox,fastify-type-provider-zod.FastifyPluginAsyncZod}'
    parameters: ['fastify()']
  # An application that is not known, but is given a path and a handler like Fastify's.
  - call: '*.{get,post,put,patch,delete}'
    when: { text: ^/ }
    signature: ['^_?req(uest)?$', '^(_?reply)?$']
    parameters: ['fastify.FastifyRequest()', 'fastify.FastifyReply()', next]
    schemas: [schema.querystring, schema.query, schema.params, schema.body, schema.headers]
    returns: xss
    returnsWhen: html
  - signature: ['^_?req(uest)?$', '^_?reply$']
    parameters: ['fastify.FastifyRequest()', 'fastify.FastifyReply()']
    returns: xss
    returnsWhen: html

sinks:
  - { kind: xss, call: 'fastify.FastifyReply().send', when: { mark: html } }
  - { kind: redirect, call: 'fastify.FastifyReply().redirect', argument: [0, 1] }
  - { kind: redirect, call: 'fastify.FastifyReply().header', argument: 1, when: { text: '^location$' } }

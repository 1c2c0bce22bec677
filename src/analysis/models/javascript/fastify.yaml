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
  - { name: 'fastify.FastifyRequest().{url,originalUrl}', harmless: [nosql, ssrf, redirect] }
  - { name: 'fastify.FastifyRequest().{hostname,host}', harmless: [nosql, path, redirect] }

handlers:
  - call: 'fastify().{all,get,post,put,patch,delete,head,options,route,setNotFoundHandler}'
    parameters: ['fastify.FastifyRequest()', 'fastify.FastifyReply()', next]
    schemas: [schema.querystring, schema.query, schema.params, schema.body, schema.headers]
    returns: xss
    returnsWhen: html
  - call: 'fastify().addHook'
    when: { text: '^(onRequest|pre)' }
    parameters: ['fastify.FastifyRequest()', 'fastify.FastifyReply()', next]
  - { call: '{fastify().register,fastify-plugin}', parameters: ['fastify()'], inline: true }
  - { signature: ['^(fastify|instance)$'], parameters: ['fastify()'] }
  - signature: ['^_?req(uest)?$', '^_?reply$']
    parameters: ['fastify.FastifyRequest()', 'fastify.FastifyReply()']
    returns: xss
    returnsWhen: html

sinks:
  - { kind: xss, call: 'fastify.FastifyReply().send', when: { mark: html } }
  - { kind: redirect, call: 'fastify.FastifyReply().redirect', argument: [0, 1] }
  - { kind: redirect, call: 'fastify.FastifyReply().header', argument: 1, when: { text: '^location$' } }

# Express, and frameworks whose requests and responses are like its own.
aliases:
  express():
    - 'express.{Router,Express,Application,IRouter}()'
    - 'express().{route,use,all,get,post,put,patch,delete}()'
    - '{express-promise-router,polka,restify.createServer,@tinyhttp/app.App}()'
  express.Request(): '{express-serve-static-core.Request,next.NextApiRequest,@vercel/node.VercelRequest}()'
  express.Response():
    - '{express-serve-static-core.Response,next.NextApiResponse,@vercel/node.VercelResponse}()'
    - 'express.Response().{status,type,contentType,set,header,setHeader,append,cookie,clearCookie,vary,attachment,writeHead}()'

sources:
  - { name: 'express.Request().{query,body,cookies}', container: true }
  - { name: 'express.Request().{params,headers}', container: true, harmless: [nosql] }
  - { name: 'express.Request().{get,header,param}()', harmless: [nosql] }
  - { name: 'express.Request().{hostname,host}', harmless: [nosql, path, redirect] }
  # These start with a slash, so they cannot name another host to call.
  - { name: 'express.Request().{url,originalUrl,path}', harmless: [nosql], local: true }
  - { name: 'express.Request().{file,files[]}.{originalname,buffer,mimetype}', harmless: [nosql] }

handlers:
  - { call: 'express().use', parameters: ['express.Request()', 'express.Response()', next], middleware: true }
  - call: 'express().{all,get,post,put,patch,delete,head,options,del}'
    parameters: ['express.Request()', 'express.Response()', next]
    restricted: ':(\w+)\((?:\\d|\[0-9\]|[\w|])[\w|+{},]*\)'
  # An application that is not known, but is given a path and a handler like Express's.
  - call: '*.{all,get,post,put,patch,delete}'
    when: { text: ^/ }
    signature: ['^_?req(uest)?$', '^_?res(ponse)?$']
    parameters: ['express.Request()', 'express.Response()', next]
  - { type: 'express.{RequestHandler,Handler}', parameters: ['express.Request()', 'express.Response()', other] }
  - {
      call: 'express().param',
      parameters: ['express.Request()', 'express.Response()', next, 'express.Request().params[$0]'],
      middleware: true,
    }
  - { signature: ['^_?req(uest)?$', '^_?res(ponse)?$'], parameters: ['express.Request()', 'express.Response()', other] }

marks:
  - { mark: html, call: '*.{type,contentType}', when: { text: 'html|svg' } }
  - { mark: not-html, call: 'express.Response().{type,contentType}', unless: { text: 'html|svg' } }
  - { mark: not-html, call: 'express.Response().attachment' }

sinks:
  - { kind: xss, call: 'express.Response().send', unless: { mark: not-html } }
  - { kind: redirect, call: 'express.Response().{redirect,location}', argument: [0, 1] }
  - { kind: path, call: 'express.Response().{sendFile,sendfile,download}', unless: { argument: [1, 2], field: root } }
  - { kind: path, call: 'express.Response().render' }
  - { kind: trust, assign: 'express.Request().session.{role,roles,isAdmin,admin,permissions,userId,user_id,uid}' }

functions:
  schema-field: 'express-validator.{body,check,cookie,header,param,query}'

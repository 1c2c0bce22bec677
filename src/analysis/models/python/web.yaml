# Smaller frameworks, and the conventions that hold when the framework's objects cannot be traced.
sources:
  - { name: 'aiohttp.web.Request().{query, match_info, headers, cookies, post()}', container: true, harmless: [nosql] }
  - { name: 'aiohttp.web.Request().{json, text, read}()' }
  - { name: 'tornado.web.RequestHandler().get_{, query_, body_}argument{, s}()', harmless: [nosql] }
  - { name: 'tornado.web.RequestHandler().request.{body, headers, arguments, files}', harmless: [nosql] }
  - { name: 'http.server.BaseHTTPRequestHandler().{path, headers, rfile}', harmless: [nosql] }
  - { name: 'bottle.request.{query, forms, params, cookies, headers, json}', container: true }

handlers:
  - {
      call:
        [
          'aiohttp.web.{get, post, put, delete}',
          'aiohttp.web.Application().router.add_{get, post, put, delete, route}',
        ],
      parameters: [aiohttp.web.Request()],
    }
  - { decorator: 'aiohttp.web.RouteTableDef().{get, post, put, delete}', parameters: [aiohttp.web.Request()] }
  - {
      decorator: 'bottle.{, Bottle().}{route, get, post}',
      rest: untrusted,
      restricted: '<(\w+):(?:int|float)>',
      returns: xss,
    }
  - {
      decorator: '*.route',
      rest: untrusted,
      fromRoute: true,
      restricted: '<(?:int|float|uuid|any)(?:\([^)]*\))?:(\w+)>',
      returns: xss,
    }
  - decorator: '*.{get, post, put, patch, delete}'
    when: { text: ^/ }
    rest: untrusted
    injected: 'fastapi.{Depends, Security}'
    restricted: '<(?:int|float|uuid):(\w+)>'
  - { signature: ['^request$'], parameters: [django.http.HttpRequest()] }

sinks:
  - { kind: xss, call: aiohttp.web.Response, argument: [text, body], when: { argument: content_type, text: html } }
  - { kind: xss, call: 'tornado.web.RequestHandler().{write, finish}' }
  - {
      kind: redirect,
      call: ['aiohttp.web.HTTP{Found, SeeOther}', tornado.web.RequestHandler().redirect, bottle.redirect],
      argument: [0, location],
    }
  - { kind: path, call: aiohttp.web.FileResponse }

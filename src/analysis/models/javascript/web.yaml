# The Fetch API, Next.js, Remix, React and the DOM.
aliases:
  Request(): '{next/server.NextRequest(),Request().clone(),next.LoaderArgs().request}'
  express.Request(): next.GetServerSidePropsContext().req
  Response: next/server.NextResponse
  location: '{window,document,globalThis}.location'
  document: window.document
  react-router: '{react-router-dom,@remix-run/react,@remix-run/node}'

sources:
  - { name: 'Request().json()', container: true }
  - { name: 'Request().{text,formData,arrayBuffer,blob}()', harmless: [nosql] }
  - { name: 'Request().{headers,cookies,nextUrl.searchParams,nextUrl.search}', container: true, harmless: [nosql] }
  # The host is this server's own, but what follows it is not.
  - { name: 'Request().{url,nextUrl.pathname,nextUrl.href}', harmless: [nosql], local: true }
  - { name: 'next/headers.{headers,cookies}()', container: true, harmless: [nosql] }
  - { name: 'next.PageProps().{params,searchParams}', container: true, harmless: [nosql] }
  - { name: 'next.GetServerSidePropsContext().{params,query}', container: true, harmless: [nosql] }
  - { name: 'next.LoaderArgs().params', container: true, harmless: [nosql] }
  # In a browser, a request goes out with the visitor's own rights.
  - name: '{next/navigation,react-router}.{useSearchParams,useParams}()'
    container: true
    harmless: [nosql, ssrf, path]
  - { name: '{next/router.useRouter().query,react-router.useLocation().{search,hash}}', harmless: [nosql, ssrf, path] }
  - { name: '{location.{hash,search},document.referrer,window.name}', harmless: [nosql, ssrf, path] }
  - { name: '{location.href,document.URL}', harmless: [nosql, ssrf, path], local: true }

handlers:
  - file: '(^|/)app/(.*/)?route\.[jt]sx?$'
    named: '{GET,HEAD,POST,PUT,PATCH,DELETE,OPTIONS}'
    parameters: ['Request()', 'next.PageProps()']
  - {
      file: '(^|/)app/(.*/)?(page|layout)\.[jt]sx?$',
      named: '{default,generateMetadata}',
      parameters: ['next.PageProps()'],
    }
  - { file: '(^|/)pages/api/', named: default, parameters: ['express.Request()', 'express.Response()'] }
  - { file: '(^|/)pages/', named: getServerSideProps, parameters: ['next.GetServerSidePropsContext()'] }
  - { file: '(^|/)(middleware|proxy)\.[jt]s$', named: '{middleware,proxy}', parameters: ['Request()'] }
  - { file: '(^|/)routes/', named: '{loader,action,load,GET,POST}', parameters: ['next.LoaderArgs()'] }
  - { directive: use server, parameters: [untrusted, untrusted, untrusted, untrusted] }
  - { call: '{Bun.serve,Deno.serve}', parameters: ['Request()'] }

sinks:
  - { kind: xss, call: Response, when: { argument: 1, field: headers.content-type, text: 'html|svg' } }
  - { kind: redirect, call: '{Response.redirect,next/navigation.{redirect,permanentRedirect},react-router.redirect}' }
  - { kind: redirect, call: Response, argument: 1, field: headers.location }
  - { kind: ssrf, call: Response.rewrite }
  - { kind: xss, call: 'JSX.*', field: [dangerouslySetInnerHTML.__html, srcDoc] }
  - { kind: xss, assign: '*.{innerHTML,outerHTML,srcdoc}' }
  - {
      kind: xss,
      call: '{document.write,document.writeln,*.createContextualFragment,$().html,jQuery().html,jquery().html}',
    }
  - { kind: xss, call: '*.insertAdjacentHTML', argument: 1 }
  - { kind: redirect, assign: '{location.href,window.location,document.location}' }
  - { kind: redirect, call: '{location.assign,location.replace,window.open}' }
  - { kind: redirect, call: '{next/navigation,next/router}.useRouter().{push,replace}' }

functions:
  identity: 'react.{use,useCallback,memo,forwardRef,cache,useDeferredValue}'
  run: 'react.{useMemo,useEffect,useLayoutEffect,startTransition}'
  state: react.useState
  exit: 'next/navigation.{redirect,permanentRedirect,notFound,forbidden,unauthorized}'

propagators:
  - { call: '{marked,marked.{marked,parse},marked.marked.parse,showdown.Converter().makeHtml}' }

sanitizers:
  - kinds: [xss]
    call:
      - '{escape-html,xss,xss.filterXSS,sanitize-html,he.{escape,encode},html-escaper.escape,html-entities.encode}'
      - '{dompurify,isomorphic-dompurify,DOMPurify,dompurify()}.sanitize'
      - '{validator.escape,lodash.escape,serialize-javascript,handlebars.escapeExpression}'

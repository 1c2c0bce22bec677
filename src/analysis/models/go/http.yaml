# net/http, as a server and as a client, and URLs.
aliases:
  http: net/http
  httputil: net/http/httputil
  url: net/url
  netip: net/netip
  multipart: mime/multipart
  http.Request(): ['http.Request().{WithContext, Clone}()']
  http.NewRequest(): [http.NewRequestWithContext(), 'http.NewRequest().{WithContext, Clone}()']
  http.ServeMux(): http.NewServeMux()
  http.Client(): http.DefaultClient
  url.URL(): ['url.{Parse, ParseRequestURI}()', 'url.URL().{Parse, ResolveReference, JoinPath}()']
  resty: [github.com/go-resty/resty/v2, resty.dev/v3]
  resty.Request(): ['resty.{New, Client}().R()', 'resty.Request().*()']
  websocket: github.com/gorilla/websocket
  websocket.Conn(): websocket.Upgrader().Upgrade()

sources:
  - name: http.Request().{FormValue, PostFormValue, PathValue, Cookie, BasicAuth, FormFile, MultipartReader}()
    harmless: [nosql]
  - name: ['http.Request().{URL.Query(), Form, PostForm}.Get()', http.Request().URL.RawQuery]
    harmless: [nosql]
  - name: http.Request().{URL.Query(), Form, PostForm, MultipartForm, Cookies()}
    container: true
    harmless: [nosql]
  # Another site cannot set the headers of a request that it sends a browser to make.
  - { name: 'http.Request().{Header.Get, Referer, UserAgent}()', harmless: [nosql, redirect] }
  - { name: http.Request().Header, container: true, harmless: [nosql, redirect] }
  - name: ['http.Request().URL.{Path, RawPath, EscapedPath(), RequestURI(), String()}', http.Request().RequestURI]
    local: true
    harmless: [nosql]
  - { name: [http.Request().Body, websocket.Conn().ReadMessage()] }
  - { call: websocket.Conn().ReadJSON, container: true }

handlers:
  - { call: ['http.{, ServeMux().}{Handle, HandleFunc}', '*.HandleFunc'], typed: true }

marks:
  # A dialer's hook sees the address after it is resolved, which is the sound place to refuse a private one.
  - { mark: guarded-dialer, assign: ['net.Dialer().Control{, Context}', http.Transport().DialContext] }
  - { mark: guarded-dialer, call: net.Dialer, when: { argument: [Control, ControlContext] } }
  - mark: not-html
    call: '{http.ResponseWriter().Header, http.Header}().{Set, Add}'
    when: { argument: 0, text: ^content-type$ }
    unless: { argument: 1, text: 'html|svg|^text/\x00' }
  - mark: html
    call: http.ResponseWriter().Header().{Set, Add}
    when: [{ argument: 0, text: ^content-type$ }, { argument: 1, text: html|svg }]
  - mark: html
    call: ['fmt.Fprint{, f, ln}', io.WriteString]
    when: [&toClient { argument: 0, is: http.ResponseWriter() }, { argument: 1, text: '^\s*<' }]
  - { mark: html, call: 'http.ResponseWriter().Write{, String}', when: { text: '^\s*<' } }
  # A body that starts with plain words is sent as plain text, whatever is written after them.
  - {
      mark: not-html,
      call: ['fmt.Fprint{, f, ln}', io.WriteString],
      when: [*toClient, { argument: 1, text: &words '^\s*[^\s<%\x00]' }],
      unless: { mark: html },
    }
  - { mark: not-html, call: 'http.ResponseWriter().Write{, String}', when: { text: *words }, unless: { mark: html } }
  - {
      mark: not-html,
      call: fmt.Fprintf,
      when: [*toClient, { argument: 1, text: '^%[sv]' }, { argument: 2, text: *words }],
      unless: { mark: html },
    }
  - {
      mark: not-html,
      assign: 'http.ResponseWriter().Header()[]',
      when: { argument: 1, text: ^content-type$ },
      unless: { field: '0', text: html|svg },
    }
  # A download is not shown.
  - {
      mark: not-html,
      call: 'http.ResponseWriter().Header().{Set, Add}',
      when: [{ text: ^content-disposition$ }, { argument: 1, text: ^attachment }],
    }

sinks:
  # Without a content type, the start of the body decides whether it is sent as HTML.
  - kind: xss
    call: 'http.ResponseWriter().Write{, String}'
    when: { text: '^\s*[<\x00]' }
    unless: { mark: not-html }
  - { kind: xss, call: 'http.ResponseWriter().Write{, String}', when: { mark: html }, unless: { mark: not-html } }
  - kind: xss
    call: ['fmt.Fprint{, f, ln}', io.WriteString]
    argument: &printed [1, 2, 3, 4, 5, 6, 7, 8]
    when: [*toClient, { argument: 1, text: '^\s*([<\x00]|%[sv])' }]
    unless: { mark: not-html }
  - kind: xss
    call: ['fmt.Fprint{, f, ln}', io.WriteString]
    argument: *printed
    when: [*toClient, { mark: html }]
    unless: { mark: not-html }

  - { kind: redirect, call: http.Redirect, argument: 2 }
  - { kind: redirect, call: http.RedirectHandler }
  - kind: redirect
    call: http.ResponseWriter().Header().{Set, Add}
    argument: 1
    when: { argument: 0, text: ^location$ }
  # It refuses a request whose path has `..` in it, so a part of that path is harmless behind a folder.
  - kind: path
    call: http.ServeFile
    argument: 2
    exceptFrom: [http.Request().URL.Path, http.Request().PathValue(), gin.Context().Param(), chi.URLParam(), mux.Vars()]
  - kind: path
    call: http.ServeFile
    argument: 2
    unless: [{ argument: 2, text: '^(?!/?\x00$)' }, { argument: 2, is: filepath.Join() }]
  - { kind: path, call: http.Dir }

  - kind: ssrf
    call:
      - http.{, Client().}{Get, Head, Post, PostForm}
      - httputil.NewSingleHostReverseProxy
      - resty.Request().{Get, Head, Post, Put, Patch, Delete}
      - websocket.{DefaultDialer, Dialer()}.Dial
    unless: &guarded { mark: guarded-dialer }
  - { kind: ssrf, call: '*.{Do, RoundTrip}', when: { is: http.NewRequest() }, unless: *guarded }
  - { kind: ssrf, call: ['net.Dial{, Timeout}', net.Dialer().Dial], argument: 1, unless: *guarded }
  - { kind: ssrf, assign: '{url.URL(), http.Request().URL, http.NewRequest().URL}.Host', unless: *guarded }
  - { kind: ssrf, call: net.Dialer().DialContext, argument: 2, unless: *guarded }

functions:
  url: ['url.{Parse, ParseRequestURI}']

methods:
  text: url.URL().String

propagators:
  - { call: http.NewRequest, from: 1 }
  - { call: http.NewRequestWithContext, from: 2 }
  - { call: http.MaxBytesReader, from: 1 }
  - { call: 'url.{QueryUnescape, PathUnescape, ParseQuery}', from: 0, decodes: true }
  - { call: url.URL().Query, from: receiver, decodes: true }
  - { call: url.URL, from: [Scheme, Host, Opaque] }
  - { call: url.JoinPath, from: 0 }
  - { call: 'url.URL().{Parse, ResolveReference}', vouches: [ssrf, redirect] }
  - { call: url.URL().Hostname, from: receiver, vouches: [ssrf, redirect] }
  - { call: ['net.{SplitHostPort, LookupIP, LookupHost}'], from: 0, vouches: [ssrf, redirect] }
  - { call: ['net.{DefaultResolver, Resolver()}.Lookup{IPAddr, Host}'], from: 1, vouches: [ssrf] }
  - { call: [net.ParseIP, netip.ParseAddr], from: 0, vouches: all }
  - { call: net.JoinHostPort }

sanitizers:
  - {
      call:
        [
          'url.{QueryEscape, PathEscape}',
          url.Values().Encode,
          'url.URL().Query().Encode',
          'http.Request().URL.Query().Encode',
        ],
    }
  - call: [net.ParseIP, netip.ParseAddr]
    kinds: &notAddresses [sql, nosql, command, code, template, ldap, xpath, path, xss]

validators:
  - { call: net.ParseIP, argument: 0, kinds: *notAddresses }
  - { call: [netip.ParseAddr, net.ParseCIDR], argument: 0, kinds: *notAddresses, outcome: false }
  - { call: '*.IsPrivate', argument: receiver, kinds: [ssrf], outcome: false }

vouchers:
  - { member: Host, kinds: [ssrf, redirect] }

# HTTP clients, and URLs.
sinks:
  - kind: ssrf
    call:
      - '{requests, requests.{Session, session}(), httpx, httpx.{Client, AsyncClient}(), aiohttp.ClientSession()}.{get, post, put, patch, delete, head, options}'
      - urllib.request.{urlopen, urlretrieve, Request, build_opener().open}
      - http.client.{HTTPConnection, HTTPSConnection}
      - '{aiohttp.ClientSession().ws_connect, websockets.connect, feedparser.parse}'
    argument: [0, url, host]
  - kind: ssrf
    call:
      - '{requests, requests.{Session, session}(), httpx, httpx.{Client, AsyncClient}(), aiohttp, aiohttp.ClientSession()}.request'
      - '{httpx, httpx.{Client, AsyncClient}()}.{stream, build_request}'
      - '{urllib3, urllib3.PoolManager()}.request'
      - '{requests, httpx}.Request'
    argument: [1, url]
  - { kind: ssrf, call: ['httpx.{Client, AsyncClient}', aiohttp.ClientSession], argument: base_url }
  - { kind: ssrf, call: socket.create_connection, field: '0' }

sanitizers:
  # By default `quote` leaves slashes alone.
  - { call: urllib.parse.quote, kinds: [sql, nosql, command, code, template, ldap, xpath, xss, ssrf] }
  - { call: urllib.parse.quote, when: { argument: [1, safe], is: '' } }

propagators:
  - {
      call: ['urllib.parse.{urlparse, urlsplit}', '{httpx, yarl}.URL', urllib3.util.parse_url],
      from: 0,
      vouches: [ssrf, redirect],
    }
  - { call: '*.geturl', from: receiver, vouches: [ssrf, redirect] }
  - { call: 'urllib.parse.{unquote, unquote_plus, parse_qs, parse_qsl}', from: 0, decodes: true }
  - { call: ['socket.{gethostbyname, getaddrinfo}', 'ipaddress.ip_address'], from: 0, vouches: [ssrf] }

# A host is looked up ahead of a request in order to refuse private addresses.
validators:
  - {
      call: 'socket.{gethostbyname, gethostbyname_ex, getaddrinfo}',
      argument: [0, host],
      kinds: [ssrf],
      outcome: returns,
    }

vouchers:
  - { member: '{hostname, netloc, host}', kinds: [ssrf, redirect] }
  - { member: '{is_private, is_loopback, is_global}', kinds: [ssrf] }

functions:
  url: urllib.parse.urljoin

# Where untrusted data comes from. Whoever starts a program, or writes its files, chooses its paths and hosts by right.
sources:
  - { call: '{recv, recvfrom, SSL_read, BIO_read, gnutls_record_recv, mbedtls_ssl_read, evbuffer_remove}', argument: 1 }
  - { call: read, argument: 1, when: { is: [STDIN_FILENO, accept(), accept4(), socket()] } }
  # The front end adds a fourth argument where the descriptor looks like a socket's.
  - { call: read, argument: 1, when: { argument: 3 }, unless: { is: [open(), openat()] } }
  - { call: read, argument: 1, harmless: [path, ssrf] }
  # What a web server passes to a CGI program.
  - call: '{getenv, secure_getenv, _wgetenv, g_getenv}'
    argument: result
    when:
      {
        text: '^(QUERY_STRING|PATH_(INFO|TRANSLATED)|REQUEST_URI|CONTENT_TYPE|REMOTE_(USER|HOST)|HTTP_(?!PROXY).*|SSH_ORIGINAL_COMMAND)$',
      }
  - call: '{getenv, secure_getenv, _wgetenv, g_getenv}'
    argument: result
    harmless: [path, ssrf]
    # These name a program or a folder of the user's own choice.
    unless: { text: '^(.*(EDITOR|PAGER|BROWSER|SHELL|HOME|PATH|DIR)|VISUAL|TERM(INAL)?|TE?MP|CC|CXX|MAKE)$' }
  - { name: main.argv, container: true, harmless: [path, ssrf] }
  - { name: optarg, harmless: [path, ssrf] }
  - { call: '{fgets, fgetws, getline}', argument: 0, when: { argument: 2, is: [stdin, fdopen()] } }
  # A name in binary data is an archive's or a packet's, and not one that the user wrote.
  - { call: fread, argument: 0 }
  - { name: '{archive_entry_pathname, zip_get_name}()' }
  - { call: '{fgetc, getc}', argument: result, when: { is: [stdin, fdopen()] } }
  - { call: '{fgetc, getc}', argument: result, harmless: [path, ssrf] }
  - { name: readdir().d_name, harmless: [path, ssrf] }
  - { call: '*.{read_some, receive_from}', argument: 0 }
  - { call: '{, boost::}asio::{read, read_until}', argument: 1 }
  - { call: '{fgets, fgetws, getline, getdelim}', argument: 0, harmless: [path, ssrf] }
  - { call: '{gets, gets_s, _getws}', argument: 0 }
  - { call: '{scanf, wscanf}', argument: [1, 2, 3, 4, 5, 6] }
  - { call: '{fscanf, fwscanf}', argument: [2, 3, 4, 5, 6, 7], harmless: [path, ssrf] }
  - { name: '{cin, wcin, readline(), getchar()}' }
  - { name: '{ifstream, wifstream}()', harmless: [path, ssrf] }
  # Web frameworks: libmicrohttpd, libevent, FastCGI, Mongoose and CivetWeb, cpp-httplib, Crow and Drogon.
  - name: '{MHD_lookup_connection_value, evhttp_request_get_uri, evhttp_request_uri, evhttp_find_header, FCGX_GetParam, mg_http_get_header, mg_get_header}()'
  - { call: mg_http_get_var, argument: 2 }
  - { call: mg_get_var, argument: 3 }
  - name: httplib::Request().{body, path, target, get_param_value(), get_header_value(), get_file_value()}
  - { name: 'httplib::Request().{params, headers, matches, path_params}', container: true }
  - name: crow::request().{body, url, raw_url, url_params.get(), get_header_value()}
  - name: '{drogon::, }HttpRequestPtr().{getParameter, getHeader, getCookie, getBody, body, getJsonObject, path, getPath}()'

handlers:
  - { named: '{main, wmain}', parameters: [other, main.argv] }

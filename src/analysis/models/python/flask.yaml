# Flask, and Quart, which has the same interface.
aliases:
  flask.request: [quart.request]
  flask.Flask(): ['flask.Blueprint()', 'quart.{Quart, Blueprint}()']
  flask.Response(): ['flask.{, helpers.}make_response()']

sources:
  - name: flask.request.{args, form, values, cookies, headers, view_args, files}
    container: true
    harmless: [nosql]
  - name: flask.request.{json, get_json()}
    container: true
  - name: flask.request.{data, get_data(), stream, query_string, referrer, user_agent, authorization}
    harmless: [nosql]
  - name: flask.request.{path, full_path, url, base_url}
    harmless: [nosql, redirect, ssrf]

handlers:
  - decorator: 'flask.Flask().{route, get, post, put, patch, delete}'
    rest: untrusted
    fromRoute: true
    restricted: &converters '<(?:int|float|uuid|any)(?:\([^)]*\))?:(\w+)>'
    returns: xss
  - { call: '*.add_url_rule', rest: untrusted, restricted: *converters, returns: xss }
  - { decorator: 'flask.Flask().{errorhandler, app_errorhandler}', returns: xss }
  - { decorator: 'flask.Flask().{before_request, before_app_request}', returns: xss, middleware: true }
  - {
      extends: 'flask.views.{View, MethodView}',
      named: '{get, post, put, patch, delete, dispatch_request}',
      rest: untrusted,
      returns: xss,
    }
  - { extends: '{flask_restful, flask_restx}.Resource', named: '{get, post, put, patch, delete}', rest: untrusted }

sinks:
  - kind: xss
    call: '{flask, quart, werkzeug.wrappers}.Response'
    argument: [0, response]
    unless:
      - { argument: [mimetype, content_type], text: '^(?!.*(html|svg))[^\x00]' }
      - { argument: [2, headers], field: content-type, text: '^(?!.*(html|svg))[^\x00]' }
  - { kind: xss, call: '{flask, quart}.make_response', when: { text: < } }
  - { kind: xss, call: '{flask, quart}.make_response', field: '0', unless: { field: '*.content-type' } }
  - { kind: template, call: '{flask, quart}.render_template_string', argument: [0, source] }
  - { kind: redirect, call: '{flask, quart, werkzeug.utils}.redirect', argument: [0, location] }
  - { kind: redirect, assign: 'flask.Response().{location, headers.Location}' }
  - { kind: path, call: '{flask, quart}.send_file', argument: [0, path_or_file] }
  - { kind: path, call: '{flask, quart}.send_from_directory', argument: [0, directory] }
  - { kind: path, call: 'flask.request.files{[], .get(), .getlist()[]}.save', argument: [0, dst] }
  - { kind: trust, assign: 'flask.session[]', argument: 1 }
  - {
      kind: trust,
      assign: 'flask.session[]',
      when: { argument: 1, text: '^(roles?|(is_?)?admin|permissions|u(ser_?)?id)$' },
    }

# A response that does not look like HTML may yet be given another type, so it is judged when it is returned.
propagators:
  - { call: '{flask, quart}.make_response', from: 0, shallow: true, unless: { text: < } }

marks:
  - mark: not-html
    assign: ['*.{mimetype, content_type, Content-Type}']
    unless: { text: html|svg }

sanitizers:
  - call: flask.request.{args, form, values, headers}.{get, getlist}
    when: { argument: [2, type], is: [int, float, bool, uuid.UUID, decimal.Decimal] }

functions:
  exit: ['{flask, quart, werkzeug.exceptions, flask_restful, flask_restx, flask_smorest}.abort']

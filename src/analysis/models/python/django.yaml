# Django, Django REST framework and Django Ninja.
aliases:
  django.http.HttpRequest():
    - '{django.core.handlers.wsgi.WSGIRequest, django.http.request.HttpRequest, rest_framework.request.Request}()'
    - django.views.View().request
  django.views.View:
    - django.views.generic.{, base.}{View, TemplateView, RedirectView}
    - django.views.generic.{, list., detail., edit.}{ListView, DetailView, FormView, CreateView, UpdateView, DeleteView}
    - rest_framework.views.APIView
    - rest_framework.viewsets.{ViewSet, GenericViewSet, ModelViewSet, ReadOnlyModelViewSet}
    - rest_framework.generics.{Generic, List, Create, Retrieve, ListCreate, RetrieveUpdate, RetrieveUpdateDestroy}APIView

sources:
  - name: django.http.HttpRequest().{GET, POST, FILES, COOKIES, headers, query_params}
    container: true
    harmless: [nosql]
  - { name: django.http.HttpRequest().data, container: true }
  - { name: 'django.http.HttpRequest().{body, read(), META.get(), META[]}', harmless: [nosql] }
  - name: django.http.HttpRequest().{path, path_info, get_full_path()}
    harmless: [nosql, redirect, ssrf]

handlers:
  - call: django.urls.path
    named: &methods '{get, post, put, patch, delete}'
    parameters: [django.http.HttpRequest()]
    rest: untrusted
    restricted: '<(?:int|slug|uuid):(\w+)>'
  - call: django.urls.re_path
    named: *methods
    parameters: [django.http.HttpRequest()]
    rest: untrusted
    restricted: '\(\?P<(\w+)>(?:\\[dw]|\[[-\w\\]+\]|[\w|]+\))'
  - decorator: 'ninja.{NinjaAPI, Router}().{get, post, put, patch, delete}'
    parameters: [django.http.HttpRequest()]
    rest: untrusted
  - { extends: django.views.View, named: form_valid, parameters: ['$form_class'] }

marks:
  - {
      call: django.http.HttpResponse,
      when: { argument: [1, content_type], text: '^(?!.*(html|svg))' },
      gives: django.http.DataResponse(),
    }

sinks:
  - { kind: xss, call: 'django.http.HttpResponse().{write, writelines}' }
  - kind: xss
    call: django.http.HttpResponse{, BadRequest, NotFound, Forbidden, ServerError}
    argument: [0, content]
    unless: { argument: [1, content_type], text: '^(?!.*(html|svg))' }
  - { kind: xss, call: ['django.utils.{safestring, html}.{mark_safe, SafeString}', django.utils.html.format_html] }
  - kind: redirect
    call: [django.shortcuts.redirect, 'django.http.HttpResponse{, Permanent}Redirect']
    argument: [0, to, redirect_to]
  - { kind: trust, assign: 'django.http.HttpRequest().session[]', argument: 1 }
  - {
      kind: trust,
      assign: 'django.http.HttpRequest().session[]',
      when: { argument: 1, text: '^(roles?|(is_?)?admin|permissions|u(ser_?)?id)$' },
    }

sanitizers:
  - { call: 'django.utils.html.{escape, conditional_escape, escapejs, format_html, format_html_join}', kinds: [xss] }
  - { call: ['django.utils.text.{slugify, get_valid_filename}', slugify.slugify, django.utils.http.urlencode] }

propagators:
  - {
      call: ['django.utils.html.strip_tags', 'django.utils.encoding.{force_str, smart_str, force_bytes, iri_to_uri}'],
      from: 0,
    }

validators:
  - { call: 'django.utils.http.{url_has_allowed_host_and_scheme, is_safe_url}', argument: [0, url], kinds: [redirect] }
  - call: 'django.core.validators.validate_{slug, integer, ipv4_address, ipv46_address}'
    argument: 0
    outcome: returns

methods:
  identity: django.views.View.as_view

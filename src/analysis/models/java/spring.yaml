# Spring MVC, WebFlux and Spring's utilities, and Bean Validation.
aliases:
  org.springframework.web.util.UriComponents():
    - org.springframework.web.util.UriComponentsBuilder.from{HttpUrl, UriString, Uri}()
    - org.springframework.web.util.UriComponents().{build, encode, path, queryParam}()
  org.springframework.http.ResponseEntity.BodyBuilder():
    - org.springframework.http.ResponseEntity.{ok, status, badRequest, created, accepted, internalServerError}()
    - org.springframework.http.ResponseEntity.BodyBuilder().*()
  org.springframework.web.client.RestTemplate(): org.springframework.web.client.RestOperations()
  org.springframework.web.client.RestClient():
    - org.springframework.web.{client.RestClient, reactive.function.client.WebClient}.{create(), builder().build()}
    - org.springframework.web.reactive.function.client.WebClient()
    - org.springframework.web.client.RestClient().{get, post, put, patch, delete, head, method}()
  org.springframework.expression.ExpressionParser(): org.springframework.expression.spel.standard.SpelExpressionParser()

dataTypes: [org.springframework.web.multipart.MultipartFile, 'org.springframework.http.{Http, Request}Entity']

sources:
  - name:
      - org.springframework.web.{reactive.function.server, servlet.function}.ServerRequest().{queryParam, param, pathVariable, headers, body, bodyToMono}()
      - org.springframework.data.domain.Pageable().getSort()
      - org.springframework.http.server.reactive.ServerHttpRequest().get{QueryParams, Headers, Cookies}()

parameters:
  - decorator: org.springframework.web.bind.annotation.{Request{Param, Body, Header, Part}, PathVariable, CookieValue, MatrixVariable}
    is: untrusted
  - { decorator: org.springframework.graphql.data.method.annotation.Argument, is: untrusted }

handlers:
  - decorator: &mappings
      - org.springframework.web.bind.annotation.{Get, Post, Put, Patch, Delete, Request}Mapping
      - org.springframework.web.bind.annotation.RestController.Override
    rest: untrusted
    restricted: '\{(\w+):\s*(?:\\[dw]|\[[\w\\-]+\])(?:[+*]|\{[\d,]+\})\}'
    injected:
      - org.springframework.web.bind.annotation.{Session, Request}Attribute
      - org.springframework.security.core.annotation.{AuthenticationPrincipal, CurrentSecurityContext}
      - org.springframework.beans.factory.annotation.Value
    results:
      - { kind: redirect, when: { text: '^redirect:' } }
      - { kind: xss, when: { mark: html } }
      - { kind: xss, when: { text: '<\w' }, unless: { mark: not-html } }
  - { decorator: org.springframework.messaging.handler.annotation.MessageMapping, rest: untrusted }

marks:
  - { mark: html, call: *mappings, when: { argument: produces, text: html } }
  - {
      mark: html,
      call: *mappings,
      when: { argument: produces, is: org.springframework.http.MediaType.TEXT_HTML_VALUE },
    }
  - { mark: not-html, call: *mappings, when: { argument: produces } }
  - {
      mark: html,
      call: &typed '*.{contentType, setContentType}',
      when: { is: org.springframework.http.MediaType.TEXT_HTML },
    }
  - mark: not-html
    call: *typed
    when:
      {
        is:
          [
            org.springframework.http.MediaType.TEXT_PLAIN,
            org.springframework.http.MediaType.APPLICATION_JSON,
            org.springframework.http.MediaType.APPLICATION_XML,
          ],
      }

sinks:
  - {
      kind: xss,
      call: &body ['org.springframework.http.ResponseEntity{, .ok, .BodyBuilder().body}'],
      when: { mark: html },
    }
  - { kind: xss, call: *body, when: { text: '<\w' }, unless: { mark: not-html } }
  - kind: redirect
    call:
      - org.springframework.web.servlet.view.RedirectView{, ().setUrl}
      - org.springframework.http.{HttpHeaders().setLocation, ResponseEntity.BodyBuilder().location}
  - {
      kind: redirect,
      call: 'org.springframework.web.servlet.ModelAndView{, ().setViewName}',
      when: { text: '^redirect:' },
    }
  - { kind: redirect, call: org.springframework.security.web.RedirectStrategy().sendRedirect, argument: 2 }
  - kind: ssrf
    call:
      - org.springframework.web.client.RestTemplate().{exchange, execute, put, delete}
      - org.springframework.web.{client.RestClient{().uri, .create}, reactive.function.client.WebClient.create}
      - '*.{{get, post, patch}ForObject, {get, post}ForEntity, postForLocation, headForHeaders, baseUrl}'
  - kind: path
    call:
      - org.springframework.util.ResourceUtils.getFile
      - org.springframework.core.io.{FileSystemResource, PathResource, ClassPathResource, UrlResource, ResourceLoader().getResource}
      - org.springframework.{web.multipart.MultipartFile().transferTo, util.FileSystemUtils.deleteRecursively}
  - { kind: path, call: 'org.springframework.util.FileCopyUtils.copy{, ToByteArray}', when: { is: java.io.File() } }
  - {
      kind: path,
      call: org.springframework.util.FileCopyUtils.copy,
      argument: 1,
      when: { argument: 1, is: java.io.File() },
    }
  - { kind: code, call: 'org.springframework.expression.ExpressionParser().parse{Expression, Raw}' }

sanitizers:
  - { call: '*.getDirection' }
  - {
      call: ['org.springframework.web.util.{HtmlUtils.htmlEscape{, Decimal, Hex}, JavaScriptUtils.javaScriptEscape}'],
      kinds: [xss],
    }
  - { call: org.springframework.util.StringUtils.getFilename, kinds: [path] }
  - {
      call: 'org.springframework.web.util.UriUtils.encode{, PathSegment, QueryParam}',
      kinds: [xss, ssrf, redirect, path],
    }

validators:
  - { call: 'org.springframework.util.StringUtils.has{Text, Length}', argument: 0, outcome: false }

propagators:
  - { call: '*.host', when: { argument: 0 } }
  - { call: org.springframework.beans.BeanUtils.copyProperties, from: 0, to: 1, parses: true }
  - call:
      - org.springframework.http.RequestEntity.{get, post, put, patch, delete, head, options}
      - org.springframework.web.util.{UriTemplate, UriComponentsBuilder.fromOriginHeader}
      - org.springframework.core.io.{ByteArray, InputStream}Resource
    from: 0
  - { call: org.springframework.http.RequestEntity.method, from: 1 }
  - { call: org.springframework.http.RequestEntity, from: '*', when: { argument: '*', is: java.net.URI() } }
  - { call: org.springframework.util.StringUtils.cleanPath, normalizes: true, vouches: [path] }
  - call:
      - org.springframework.util.StringUtils.{trimWhitespace, trimAllWhitespace, tokenizeToStringArray, delimitedListToStringArray, arrayToCommaDelimitedString, collectionToDelimitedString, capitalize, replace, commaDelimitedListToStringArray, collectionToCommaDelimitedString}
      - org.springframework.util.{StreamUtils, FileCopyUtils}.copyTo{String, ByteArray}
  - call: org.springframework.web.util.UriComponentsBuilder.from{HttpUrl, UriString, Uri}
    vouches: [ssrf, redirect]
  - {
      call: 'org.springframework.web.util.UriComponents().{build, encode, path, queryParam}',
      from: receiver,
      vouches: [ssrf, redirect],
    }
  - { call: 'org.springframework.web.util.{HtmlUtils.htmlUnescape, UriUtils.decode}', from: 0, decodes: true }

functions:
  assert:
    [
      'org.springframework.util.Assert.{isTrue, state}',
      'com.google.common.base.Preconditions.check{Argument, State}',
      org.apache.commons.lang3.Validate.isTrue,
    ]
  schema-pattern: javax.validation.constraints.Pattern
  schema-safe:
    [
      'javax.validation.constraints.{Digits, Min, Max, Positive, PositiveOrZero}',
      org.hibernate.validator.constraints.UUID,
    ]
  list-of: reactor.core.publisher.{Mono, Flux}.just

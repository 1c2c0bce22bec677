# Encoders, Apache Commons, Guava, HTTP clients and the smaller web frameworks.
aliases:
  org.apache.commons.lang3: org.apache.commons.lang
  org.apache.commons.text.StringEscapeUtils: org.apache.commons.lang3.StringEscapeUtils
  okhttp3.Request.Builder(): okhttp3.Request.Builder().*()
  javax.ws.rs.client.Client(): javax.ws.rs.client.ClientBuilder.newClient()
  io.javalin.Javalin(): [io.javalin.Javalin.create(), io.javalin.Javalin().*()]
  io.javalin.http.Context(): io.javalin.http.Context().{status, contentType}()

sources:
  - name:
      - io.javalin.http.Context().{queryParam, queryParams, pathParam, formParam, header, cookie, body, bodyAsClass, uploadedFile}()
      - spark.Request().{queryParams, queryParamOrDefault, params, headers, cookie, body, splat}()
      - io.vertx.ext.web.RoutingContext().{pathParam, queryParam, body, request().{getParam, getHeader, getFormAttribute}}()

handlers:
  - { call: 'io.javalin.Javalin().{get, post, put, patch, delete, before}', parameters: [io.javalin.http.Context()] }
  - {
      call: 'spark.Spark.{get, post, put, patch, delete}',
      parameters: [spark.Request(), spark.Response()],
      results: [{ kind: xss, when: { text: '<\w' } }],
    }
  - {
      call: 'io.vertx.ext.web.Router{(), .router()}.{get, post, put, patch, delete, route}().handler',
      parameters: [io.vertx.ext.web.RoutingContext()],
    }
  - {
      call: 'com.sun.net.httpserver.HttpServer{(), .create()}.createContext',
      parameters: [com.sun.net.httpserver.HttpExchange()],
    }
  - { decorator: 'io.micronaut.http.annotation.{Get, Post, Put, Patch, Delete}', rest: untrusted }

sinks:
  - { kind: xss, call: io.javalin.http.Context().html }
  - { kind: redirect, call: '{io.javalin.http.Context, spark.Response, io.vertx.ext.web.RoutingContext}().redirect' }
  - kind: ssrf
    call:
      - org.apache.{http.client.methods, hc.client5.http.classic.methods}.Http{Get, Post, Put, Patch, Delete, Head}
      - '{okhttp3.Request.Builder().url, org.jsoup.Jsoup.connect, javax.ws.rs.client.Client().target}'
      - org.apache.commons.io.FileUtils.copyURLToFile
      - org.apache.{http.client.fluent.Request.{Get, Post}, hc.client5.http.fluent.Request.{get, post}}
      - org.apache.{commons.httpclient.methods.{Get, Post}Method, hc.core5.http.io.support.ClassicRequestBuilder.{get, post}}
      - '{kong.unirest{, .core}.Unirest.{get, post, put, delete}, cn.hutool.http.Http{Util, Request}.{get, post}}'
  - {
      kind: ssrf,
      call: [javax.imageio.ImageIO.read, 'org.apache.commons.io.IOUtils.to{String, ByteArray}', '*.readValue'],
      when: { is: java.net.URL() },
    }
  - {
      kind: path,
      call: [javax.imageio.ImageIO.read, '*.{readValue, readTree, writeValue}'],
      when: { is: java.io.File() },
    }
  - { kind: command, call: 'org.apache.commons.exec.CommandLine{, .parse}' }
  - kind: path
    call:
      - org.apache.commons.io.FileUtils.{readFileToString, readFileToByteArray, readLines, openInputStream, openOutputStream}
      - org.apache.commons.io.FileUtils.{write, writeStringToFile, writeByteArrayToFile, copyFile, moveFile, forceDelete, deleteQuietly, deleteDirectory}
      - com.google.common.io.Files.{toByteArray, readLines, asByteSource, asCharSource, asByteSink, asCharSink}
  - {
      kind: path,
      call: 'org.apache.commons.io.FileUtils.{copyFile, moveFile, copyInputStreamToFile, copyURLToFile}',
      argument: 1,
    }

sanitizers:
  - call:
      - '*.encodeFor{HTML, HTMLAttribute, JavaScript, CSS, XML, XMLAttribute}'
      - org.owasp.{encoder.Encode.*, html.PolicyFactory().sanitize}
      - org.apache.commons.text.StringEscapeUtils.escape{Html, Html3, Html4, Xml, Xml10, Xml11}
      - com.google.common.{html.HtmlEscapers.htmlEscaper, xml.XmlEscapers.xml{Content, Attribute}Escaper}().escape
      - org.{jsoup.Jsoup.clean, unbescape.html.HtmlEscape.*}
    kinds: [xss]
  - { call: '*.encodeForXPath', kinds: [xpath] }
  - { call: 'org.apache.commons.text.StringEscapeUtils.escapeXml{, 10, 11}', kinds: [xpath] }
  - { call: '*.encodeForOS', kinds: [command] }
  - { call: 'org.apache.commons.io.FilenameUtils.get{Name, BaseName, Extension}', kinds: [path] }
  - call:
      [
        '*.encodeFor{URL, Base64}',
        'org.apache.commons.codec.binary.{Base64.encodeBase64{, String, URLSafeString}, Hex.encodeHex{, String}}',
      ]
    kinds: [sql, command, code, template, ldap, xpath, path, xss, ssrf, redirect]

validators:
  - { call: 'org.apache.commons.lang3.StringUtils.is{Numeric, Alpha, Alphanumeric, Empty, Blank}', argument: 0 }
  - { call: 'org.apache.commons.lang3.math.NumberUtils.is{Digits, Parsable, Creatable}', argument: 0 }
  - { call: org.apache.commons.lang3.EnumUtils.isValidEnum, argument: 1 }
  - call:
      [
        com.google.common.net.InetAddresses.isInetAddress,
        'org.apache.commons.validator.routines.{InetAddress, Domain}Validator.getInstance().isValid',
      ]
    argument: 0
    kinds: [sql, command, code, template, ldap, xpath, path, xss]

propagators:
  - {
      call: 'org.apache.commons.lang3.StringUtils.{trim, trimToEmpty, trimToNull, strip, lowerCase, upperCase}',
      from: 0,
      vouches: all,
    }
  - call:
      - org.apache.commons.lang3.StringUtils.{defaultString, defaultIfBlank, defaultIfEmpty, join, split, replace, capitalize, abbreviate, left, right}
      - org.apache.commons.lang3.StringUtils.{substring{, Before, After, BeforeLast, AfterLast, Between}, removeStart, removeEnd}
      - org.apache.commons.{io.IOUtils.{toString, toByteArray, toInputStream, readLines}, io.FilenameUtils.concat}
      - com.google.common.{base.{Strings.nullToEmpty, Joiner.on().join, Splitter.on().split{, ToList}}, io.{CharStreams.toString, ByteStreams.toByteArray}}
  - {
      call:
        ['okhttp3.HttpUrl.{parse, get}', org.apache.http.client.utils.URIBuilder, org.apache.hc.core5.net.URIBuilder],
      from: 0,
      vouches: [ssrf],
    }
  - { call: okhttp3.HttpUrl.parse().host, from: receiver, vouches: [ssrf] }
  - { call: org.apache.commons.io.FilenameUtils.normalize, from: 0, normalizes: true, vouches: [path] }
  - call:
      - org.apache.commons.{codec.binary.{Base64.decodeBase64, Hex.decodeHex}, text.StringEscapeUtils.unescape{Html, Html4, Xml, Java}}
      - '*.{decodeFromURL, decodeFromBase64, decodeForHTML, canonicalize}'
    from: 0
    decodes: true

functions:
  list-of: com.google.common.collect.{Immutable{List, Set}.of, Lists.newArrayList, Sets.newHashSet}
  map-of: com.google.common.collect.ImmutableMap.of
  identity: com.google.common.base.Preconditions.checkNotNull

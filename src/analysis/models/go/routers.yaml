# gin, echo, chi, gorilla/mux, httprouter, fiber and AWS Lambda.
aliases:
  gin: github.com/gin-gonic/gin
  gin.Engine(): ['gin.{New, Default, RouterGroup, IRouter, IRoutes}()', 'gin.Engine().{Group, Use}()']
  gin.Context(): gin.Context().Copy()
  echo: ['github.com/labstack/echo{, /v4, /v5}']
  echo.Echo(): ['echo.{New, Group}()', echo.Echo().Group()]
  chi: ['github.com/go-chi/chi{, /v4, /v5}']
  chi.Router(): ['chi.{NewRouter, NewMux, Mux}()', chi.Router().With()]
  render: github.com/go-chi/render
  mux: github.com/gorilla/mux
  httprouter: github.com/julienschmidt/httprouter
  fiber: ['github.com/gofiber/fiber{, /v2, /v3}']
  fiber.Ctx(): ['fiber.Ctx().{Status, Type}()']
  events: github.com/aws/aws-lambda-go/events
  http.Request(): [gin.Context().Request, echo.Context().Request()]
  http.ResponseWriter():
    - gin.{Context().Writer, ResponseWriter()}
    - echo.Context().Response(){, .Writer}

sources:
  - name: events.{APIGatewayProxy, APIGatewayV2HTTP, LambdaFunctionURL}Request().{QueryStringParameters, PathParameters, Headers, Body}
    harmless: [nosql]
  - name:
      - gin.Context().{Param, Query, DefaultQuery, GetQuery, PostForm, DefaultPostForm, GetPostForm, Cookie, FormFile, GetRawData}()
      - gin.Context().Params.{ByName, Get}()
      - echo.Context().{Param, QueryParam, QueryString, FormValue, Cookie, FormFile}()
      - chi.{URLParam, URLParamFromCtx, RouteContext().URLParam}()
      - httprouter.{Params, ParamsFromContext}().ByName()
      - fiber.Ctx().{Params, Query, FormValue, Cookies, Body, FormFile}()
    harmless: [nosql]
  - name:
      - gin.Context().{, Get}{Query, PostForm}{Array, Map}()
      - gin.Context().MultipartForm()
      - echo.Context().{QueryParams, FormParams, ParamValues, MultipartForm, Cookies}()
      - mux.Vars()
      - fiber.Ctx().{Queries, AllParams, MultipartForm}()
    container: true
    harmless: [nosql]
  - { name: [gin.Context().GetHeader(), fiber.Ctx().Get()], harmless: [nosql, redirect] }
  - call:
      - gin.Context().{, Should}Bind{, JSON, XML, YAML, TOML, Query, Uri, Header, With}
      - gin.Context().{MustBindWith, ShouldBindBodyWith, ShouldBindBodyWithJSON}
      - echo.Context().Bind
      - fiber.Ctx().{Body, Query, Params, ReqHeader}Parser
      - fiber.Ctx().Bind().{Body, JSON, Query, Form, URI}
    container: true
  - { call: 'render.{Bind, Decode, DecodeJSON}', argument: 1, container: true }

handlers:
  - { call: gin.Engine().Use, middleware: true }
  - { call: '{gin.Engine, echo.Echo}().{GET, POST, PUT, PATCH, DELETE, HEAD, OPTIONS, Any, Handle, Add}', typed: true }
  - call:
      [
        'chi.Router().{Get, Post, Put, Patch, Delete, Head, Options, Handle, HandleFunc}',
        'mux.{New, }Router().Handle{, Func}',
      ]
    typed: true
    restricted: '\{(\w+):(?:\[[\w-]+\]|\\d)(?:[+*]|\{[\d,]+\})\}'

marks:
  - mark: not-html
    call: gin.Context().Header
    when: { argument: 0, text: ^content-type$ }
    unless: { argument: 1, text: html|svg }
  - mark: html
    call: [gin.Context().Header, fiber.Ctx().Set]
    when: [{ argument: 0, text: ^content-type$ }, { argument: 1, text: html|svg }]
  - { mark: html, call: fiber.Ctx().Type, when: { text: html } }

sinks:
  - { kind: redirect, call: '{gin, echo}.Context().Redirect', argument: 1 }
  - { kind: redirect, call: 'fiber.Ctx().Redirect{, ().To}' }
  - { kind: redirect, call: gin.Context().Header, argument: 1, when: { argument: 0, text: ^location$ } }
  - kind: path
    call:
      - echo.Context().{File, Attachment, Inline}
      - fiber.Ctx().{SendFile, Download}
  # These call `http.ServeFile`.
  - {
      kind: path,
      call: &serve 'gin.Context().File{, Attachment}',
      exceptFrom: [http.Request().URL.Path, gin.Context().Param()],
    }
  - { kind: path, call: *serve, unless: [{ text: '^(?!/?\x00$)' }, { is: filepath.Join() }] }
  - { kind: path, call: [gin.Context().SaveUploadedFile, fiber.Ctx().SaveFile], argument: 1 }
  - { kind: xss, call: 'echo.Context().HTML{, Blob}', argument: 1 }
  - kind: xss
    call: [gin.Context().Data, echo.Context().Blob]
    argument: 2
    when: { argument: 1, text: html|svg }
  - { kind: xss, call: gin.Context().Data, argument: 2, when: { argument: 1, is: gin.MIMEHTML } }
  # These send plain text unless a content type has been set.
  - { kind: xss, call: '{gin, echo}.Context().String', argument: [1, 2, 3, 4, 5], when: { mark: html } }
  - { kind: xss, call: 'fiber.Ctx().{Send, SendString}', when: { mark: html } }
  - { kind: xss, call: render.HTML, argument: 2 }

methods:
  keep: '{gin, echo}.Context().Set'
  recall: ['{gin, echo}.Context().Get', 'gin.Context().{MustGet, GetString}']

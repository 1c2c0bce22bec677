# ASP.NET Core, and System.Web with Web Forms and MVC 5. What a controller or a page inherits also goes by its bare name.
aliases:
  Controller: ['{ControllerBase, ApiController, ODataController, PageModel}']
  Page: ['{UserControl, MasterPage, WebService}']
  HttpContext():
    - '{HttpContext.Current, HttpContextBase(), HttpListenerContext()}'
    - '{IHttpContextAccessor, Controller, EndpointFilterInvocationContext, ControllerContext, ViewContext, ViewComponent}().HttpContext'
    - '{{Action, Result, Resource, PageHandler}Execut{ing, ed}, AuthorizationFilter, Exception, ModelBinding, Action}Context().HttpContext'
    - Page().Context
  HttpRequest():
    [
      '{Request, HttpRequestBase(), HttpListenerRequest(), HttpRequestData()}',
      '{HttpContext, Controller, Page}().Request',
      HttpContext.Request,
      HttpRequest().Unvalidated,
    ]
  HttpResponse():
    [
      '{Response, HttpResponseBase(), HttpListenerResponse()}',
      '{HttpContext, Controller, Page}().Response',
      HttpContext.Response,
    ]
  HttpServerUtility(): [Server, '{HttpContext, Controller, Page}().Server']
  HttpSessionState(): [Session, '{HttpContext, Controller, Page}().Session']
  RouteData(): [RouteData, '{Controller, Page}().RouteData', HttpContext().GetRouteData()]
  Results: TypedResults
  TextBox: ['{HtmlInputText, HtmlTextArea, HtmlInputHidden, HiddenField}']
  Label: ['{Literal, HyperLink, TableCell}']
  FormCollection: [IFormCollection, IQueryCollection]

sources:
  - name: HttpRequest().{Query, QueryString, Form, Params, Cookies, RouteValues, Files, ReadFormAsync()}
    container: true
    harmless: [nosql]
  - name: RouteData().Values
    container: true
    harmless: [nosql]
  # Another site cannot set the headers of a request that it sends a browser to make.
  - { name: HttpRequest().Headers, container: true, harmless: [nosql, redirect] }
  - { name: 'HttpRequest().{UserAgent, UrlReferrer}', harmless: [nosql, redirect] }
  - name:
      [
        'HttpRequest()[]',
        'HttpRequest().{Body, BodyReader, InputStream, ReadFromJsonAsync()}',
        HttpContext().GetRouteValue(),
      ]
    harmless: [nosql]
  - name: HttpRequest().{Path, PathInfo, RawUrl, Url.Query, Url.PathAndQuery, GetDisplayUrl()}
    local: true
    harmless: [nosql]
  - { name: ['TextBox().{Text, Value}', 'FileUpload().{FileName, PostedFile, FileContent}'], harmless: [nosql] }

parameters:
  - decorator: '{FromQuery, FromRoute, FromBody, FromForm, FromHeader, FromUri, BindProperty, SupplyParameterFromQuery, SupplyParameterFromForm}'
    is: untrusted

dataTypes:
  ['{IFormFile, IFormFileCollection, FormCollection, HttpPostedFileBase, Uri, JsonElement, JObject, Dictionary}']

handlers:
  - decorator: '{HttpGet, HttpPost, HttpPut, HttpPatch, HttpDelete, Route, WebMethod}'
    rest: untrusted
    injected: &injected '{FromServices, FromKeyedServices}'
    restricted: &constraints '\{(\w+):(?:int|long|guid|bool|alpha|decimal|double|float|datetime)\b'
  - { extends: '{Controller, Hub}', directive: public, rest: untrusted, injected: *injected }
  - call: '*.Map{Get, Post, Put, Patch, Delete, Methods}'
    rest: untrusted
    services: true
    injected: *injected
    restricted: *constraints
  - {
      call: '*.Map',
      when: { text: ^/ },
      rest: untrusted,
      services: true,
      injected: *injected,
      restricted: *constraints,
    }
  # FastEndpoints, and Azure's functions whose trigger is a request.
  - { extends: '{Endpoint, EndpointWithMapping}', named: '{Handle, Execute}Async', rest: untrusted }
  - { decorator: 'Function{, Name}', signature: ['^req(uest)?$'], rest: untrusted, services: true }

marks:
  - { mark: not-html, assign: '{HttpResponse, ContentResult}().ContentType', unless: { text: html|svg } }
  - { mark: html, assign: '{HttpResponse, ContentResult}().ContentType', when: { text: html|svg } }
  - { mark: encoded-literal, assign: Label().Mode, when: { is: LiteralMode.Encode } }

sinks:
  - kind: redirect
    call:
      - '{, Controller().}Redirect{, Permanent, PreserveMethod, PermanentPreserveMethod}'
      - '{RedirectResult, Results.Redirect, HttpResponse().Redirect{, Permanent}, NavigationManager().NavigateTo}'
    argument: [0, url]
  - {
      kind: redirect,
      assign: ['HttpResponse().{RedirectLocation, Headers.Location}', AuthenticationProperties().RedirectUri],
    }
  - kind: redirect
    call: HttpResponse().{Headers.Add, Headers.Append, AddHeader, AppendHeader}
    argument: 1
    when: { text: ^location$ }

  - kind: path
    call:
      - '{, Controller().}PhysicalFile'
      - '{PhysicalFileResult, FilePathResult}'
      - HttpResponse().{WriteFile, TransmitFile, SendFileAsync}
      - HttpServerUtility().{Transfer, Execute}
  # These take bytes and streams too.
  - { kind: path, call: [Results.File, Controller().File], when: { text: '[^\x00]' } }

  - {
      kind: xss,
      call:
        ['{HtmlString, MarkupString, LiteralControl, MvcHtmlString{, .Create}}', '*.{Raw, AppendHtml, SetHtmlContent}'],
    }
  - {
      kind: xss,
      call: '{Content, Controller().Content, Results.Content, Results.Text}',
      when: { argument: [1, contentType], text: html|svg },
    }
  - {
      kind: xss,
      call: '{Content, Controller().Content, Results.Content, Results.Text}',
      when: { argument: [1, contentType], is: MediaTypeNames.Text.Html },
    }
  - { kind: xss, assign: ContentResult().Content, when: { text: < }, unless: { mark: not-html } }
  - { kind: xss, assign: ContentResult().Content, when: { mark: html } }
  - { kind: xss, call: StringContent, when: { argument: [2, mediaType], text: html|svg } }
  - {
      kind: xss,
      call: '{Controller().File, Results.File, Results.Bytes}',
      when: { argument: [1, contentType], text: ^text/html },
      unless: [{ is: [Path.Combine(), File.OpenRead(), FileStream()] }, { argument: 2 }],
    }
  - { kind: xss, call: 'HttpResponse().{Body, BodyWriter, OutputStream}.Write{, Async}', when: { mark: html } }
  # System.Web sends HTML unless it is told otherwise. ASP.NET Core sends no type, so the browser goes by the content.
  - { kind: xss, call: 'HttpResponse().{Write, Output.Write}', unless: { mark: not-html } }
  - { kind: xss, call: HttpResponse().WriteAsync, when: { mark: html } }
  - { kind: xss, call: HttpResponse().WriteAsync, when: { text: '^\s*<' }, unless: { mark: not-html } }
  - { kind: xss, assign: [Label().Text, '*.InnerHtml'], unless: { mark: encoded-literal } }
  - { kind: xss, call: ['*.Register{Startup, ClientScriptBlock}{, Script}'], argument: [2, 3] }

  - { kind: trust, assign: 'HttpSessionState()[]', argument: 1 }

propagators:
  - { call: '{IMapper(), Mapper(), Mapper}.Map', from: 0, parses: true }
  - { call: '*.Adapt', from: receiver, parses: true }
  - { call: '{, Page().}MapPath', from: 0, vouches: [path] }
  - { call: ['{, Controller().}Url.Content', HttpUtility.ParseQueryString, QueryHelpers.ParseQuery], from: 0 }

validators:
  - { call: '*.IsLocalUrl', argument: 0, kinds: [redirect] }
  # IdentityServer gives a context only for a URL of its own.
  - { call: '*.{IsValidReturnUrl, GetAuthorizationContextAsync, IsUrlLocalToHost}', argument: 0, kinds: [redirect] }

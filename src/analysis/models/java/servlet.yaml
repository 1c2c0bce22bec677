# Servlets and JAX-RS, under both `javax` and `jakarta`.
aliases:
  javax.servlet.http.HttpServletRequest():
    - javax.servlet.{ServletRequest, ServletRequestWrapper, http.HttpServletRequestWrapper}()
    - org.springframework.web.multipart.MultipartHttpServletRequest()
    - org.springframework.web.context.request.{WebRequest, NativeWebRequest, ServletRequestAttributes().getRequest}()
  javax.servlet.http.HttpServletResponse(): javax.servlet.{ServletResponse, http.HttpServletResponseWrapper}()
  javax.servlet.http.HttpSession(): javax.servlet.http.HttpServletRequest().getSession()
  javax.servlet.jsp.JspWriter():
    [javax.servlet.http.HttpServletResponse().getWriter(), 'javax.servlet.jsp.JspWriter().{append, printf, format}()']
  javax.ws.rs.core.Response.ResponseBuilder():
    ['javax.ws.rs.core.Response.{ok, status}()', javax.ws.rs.core.Response.ResponseBuilder().*()]

sources:
  - name:
      - javax.servlet.http.HttpServletRequest().getParameter{, Values, Names, Map}()
      - javax.servlet.http.HttpServletRequest().get{Header, Headers, HeaderNames, Cookies, QueryString, RequestedSessionId}()
      - javax.servlet.http.HttpServletRequest().get{InputStream, Reader, Part, Parts, PathInfo, File}()
      - javax.servlet.http.Part().get{SubmittedFileName, InputStream}()
      - javax.ws.rs.core.UriInfo().get{Query, Path}Parameters()
      - javax.ws.rs.core.HttpHeaders().get{RequestHeader, RequestHeaders, HeaderString, Cookies}()
      - javax.ws.rs.container.ContainerRequestContext().get{HeaderString, Headers, Cookies, EntityStream}()
      - org.apache.commons.fileupload.FileItem().get{Name, String, InputStream}()
  # The container has normalised these.
  - { name: 'javax.servlet.http.HttpServletRequest().getRequest{URI, URL}()', local: true, harmless: [path, trust] }

parameters:
  - { decorator: 'javax.ws.rs.{Query, Path, Header, Cookie, Form, Matrix, Bean}Param', is: untrusted }
  - { decorator: 'org.jboss.resteasy.reactive.Rest{Query, Path, Header, Cookie, Form}', is: untrusted }

handlers:
  - decorator: javax.ws.rs.{GET, POST, PUT, PATCH, DELETE}
    rest: untrusted
    injected: [javax.ws.rs.core.Context, javax.ws.rs.container.Suspended, io.dropwizard.auth.Auth]
    results:
      - { kind: xss, when: { mark: html } }
      - { kind: xss, when: { text: '<\w' }, unless: { mark: not-html } }
  - { decorator: javax.websocket.OnMessage, rest: untrusted }

marks:
  - mark: not-html
    call: javax.servlet.http.HttpServletResponse().setContentType
    unless:
      &html [
        { text: 'html|svg' },
        { is: [javax.ws.rs.core.MediaType.TEXT_HTML, org.springframework.http.MediaType.TEXT_HTML_VALUE] },
      ]
  - mark: not-html
    call: javax.servlet.http.HttpServletResponse().{set, add}Header
    when: [{ text: '^content-type$' }, { argument: 1, text: 'json|plain|csv|octet' }]
  - { mark: not-html, call: 'javax.ws.rs.{Produces, core.Response.ResponseBuilder().type}', unless: *html }
  - { mark: html, call: &typed ['javax.ws.rs.{Produces, core.Response.ResponseBuilder().type}'], when: { text: html } }
  - {
      mark: html,
      call: *typed,
      when: { is: [javax.ws.rs.core.MediaType.TEXT_HTML, javax.ws.rs.core.MediaType.TEXT_HTML_TYPE] },
    }

sinks:
  - kind: xss
    call:
      - javax.servlet.jsp.JspWriter().{print, println, write, append, printf, format}
      - javax.servlet.{http.HttpServletResponse().getOutputStream(), ServletOutputStream()}.{print, println}
    argument: '*'
    deep: true
    unless: { mark: not-html }
  - {
      kind: xss,
      call: javax.servlet.http.HttpServletResponse().getOutputStream().write,
      when: { text: '<\w' },
      unless: { mark: not-html },
    }
  - { kind: xss, call: &entity ['javax.ws.rs.core.Response.{ok, ResponseBuilder().entity}'], when: { mark: html } }
  - { kind: xss, call: *entity, when: { text: '<\w' }, unless: { mark: not-html } }
  - kind: redirect
    call:
      - javax.servlet.http.HttpServletResponse().sendRedirect
      - javax.ws.rs.core.Response.{seeOther, temporaryRedirect, ResponseBuilder().location}
  - {
      kind: redirect,
      call: &header '*.{setHeader, addHeader, header, add, set}',
      argument: 1,
      when: { text: ^location$ },
    }
  - kind: redirect
    call: *header
    argument: 1
    when: { is: [org.springframework.http.HttpHeaders.LOCATION, javax.ws.rs.core.HttpHeaders.LOCATION] }
  - kind: path
    call:
      - javax.servlet.{http.HttpServletRequest(), ServletContext()}.getRequestDispatcher
      - javax.servlet.{http.Part().write, ServletContext().getResourceAsStream}
    unless: { text: '\?' }
  # The client picks what is set, or sets who it is. A search term or a preference may be kept as it came.
  - { kind: trust, call: &keep ['javax.servlet.http.HttpSession().{setAttribute, putValue}'] }
  - {
      kind: trust,
      call: *keep,
      argument: 1,
      when: { text: 'user|role|admin|auth|login|account|tenant|permission|principal' },
    }

propagators:
  - { call: ['*.{encodeRedirectURL, encodeURL}', '*.getRealPath'], from: 0 }

methods:
  set: javax.servlet.http.HttpSession().setAttribute
  get: javax.servlet.http.HttpSession().getAttribute

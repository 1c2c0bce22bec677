# FastAPI, Starlette and Pydantic.
aliases:
  fastapi.FastAPI(): ['fastapi.{, routing.}APIRouter()']
  fastapi.Request(): ['{starlette, fastapi}.requests.Request()']
  fastapi.responses: [starlette.responses]
  fastapi.responses.Response: [fastapi.Response]

dataTypes:
  [
    '{pydantic.{BaseModel, RootModel}, sqlmodel.SQLModel, ninja.Schema}',
    '{fastapi, starlette.datastructures}.UploadFile',
    'pydantic.{HttpUrl, AnyUrl, AnyHttpUrl, EmailStr, Json}',
  ]
safeTypes:
  [
    'pydantic.{PositiveInt, NonNegativeInt, PositiveFloat, StrictInt, StrictBool, UUID4, conint, confloat, IPvAnyAddress, AwareDatetime}',
  ]
fieldValidators: ['pydantic.{field_validator, validator}']

sources:
  - name: fastapi.Request().{query_params, path_params, headers, cookies, form()}
    container: true
    harmless: [nosql]
  - { name: fastapi.Request().json(), container: true }
  - { name: 'fastapi.Request().{body, stream}()', harmless: [nosql] }
  - { name: 'fastapi.Request().url', harmless: [nosql, redirect, ssrf] }
  - { name: '{fastapi, starlette.websockets}.WebSocket().receive_{text, bytes, json}()' }

handlers:
  - decorator: fastapi.FastAPI().{get, post, put, patch, delete, api_route}
    when: { argument: response_class, is: fastapi.responses.HTMLResponse }
    rest: untrusted
    injected: &providers 'fastapi.{Depends, Security}'
    restricted: &converters '\{(\w+):(?:int|float|uuid)\}'
    returns: xss
  - decorator: fastapi.FastAPI().{get, post, put, patch, delete, api_route, websocket}
    rest: untrusted
    injected: *providers
    restricted: *converters
  - { call: 'fastapi.FastAPI().add_api_route', rest: untrusted, injected: *providers, restricted: *converters }
  - { call: starlette.routing.Route, parameters: [fastapi.Request()] }

sinks:
  - { kind: xss, call: fastapi.responses.HTMLResponse, argument: [0, content] }
  - {
      kind: xss,
      call: fastapi.responses.Response,
      argument: [0, content],
      when: { argument: media_type, text: html|svg },
    }
  - { kind: redirect, call: fastapi.responses.RedirectResponse, argument: [0, url] }
  - { kind: path, call: fastapi.responses.FileResponse, argument: [0, path] }

methods:
  schema-parse: '*.{model_validate, model_validate_json, parse_obj, parse_raw}'
  identity: '*.{model_dump, model_copy}'

functions:
  schema-pattern:
    [
      'fastapi.{Query, Path, Header, Cookie, Form, Body}',
      '{pydantic, sqlmodel}.Field',
      'pydantic.{constr, StringConstraints}',
    ]
  schema-refine: pydantic.{AfterValidator, BeforeValidator}
  run: '{starlette, fastapi}.concurrency.run_in_threadpool'

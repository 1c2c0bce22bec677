# Encodings, templates, and languages that can be embedded.
aliases:
  json: [encoding/json, encoding/json/v2, 'github.com/{goccy/go-json, json-iterator/go, bytedance/sonic}']
  xml: encoding/xml
  gob: encoding/gob
  csv: encoding/csv
  yaml: ['gopkg.in/yaml.v{2, 3}', sigs.k8s.io/yaml, github.com/goccy/go-yaml]
  hex: encoding/hex
  base64: encoding/base64
  base64.Encoding(): ['base64.{, Raw}{Std, URL}Encoding']
  mapstructure: ['github.com/{mitchellh/mapstructure, go-viper/mapstructure/v2}']
  schema: github.com/gorilla/schema
  gjson: github.com/tidwall/gjson
  html/template.Template():
    ['html/template.{New, Must, ParseFiles, ParseGlob, ParseFS}()', 'html/template.Template().*()']
  text/template.Template():
    ['text/template.{New, Must, ParseFiles, ParseGlob, ParseFS}()', 'text/template.Template().*()']
  pongo2: ['github.com/flosch/pongo2{, /v4, /v5, /v6}']
  bluemonday: github.com/microcosm-cc/bluemonday
  blackfriday: ['github.com/russross/blackfriday{, /v2}']
  xmlquery: ['github.com/antchfx/{xmlquery, htmlquery, jsonquery}']
  xpath: [github.com/antchfx/xpath, 'gopkg.in/xmlpath.v{1, 2}']
  goja: [github.com/dop251/goja, github.com/robertkrimen/otto]
  goja.New(): ['goja.{Runtime, Otto}()']
  lua: github.com/yuin/gopher-lua
  lua.NewState(): lua.LState()
  yaegi: github.com/traefik/yaegi/interp
  shellescape: ['{github.com/alessio, al.essio.dev/pkg}/shellescape']

sinks:
  - { kind: xss, call: 'html/template.{HTML, HTMLAttr, JS, URL, CSS}' }
  # Unlike html/template, it escapes nothing.
  - kind: xss
    call: text/template.Template().{Execute, ExecuteTemplate}
    argument: [1, 2]
    deep: true
    when: { argument: 0, is: http.ResponseWriter() }
    unless: { mark: not-html }
  - { kind: template, call: ['{html, text}/template.Template().Parse', 'pongo2.From{String, Bytes}'] }
  - { kind: path, call: '{html, text}/template.{, Template().}Parse{Files, Glob}', argument: '*' }
  - { kind: xpath, call: 'xmlquery.{Find, FindOne, Query, QueryAll}', argument: 1 }
  - { kind: xpath, call: ['xpath.{Must, }Compile', '*.{SelectElement, SelectElements}'] }
  - { kind: code, call: ['goja.New().{RunString, Run, Eval}', lua.NewState().DoString, yaegi.New().Eval, plugin.Open] }

propagators:
  - {
      call: 'text/template.Template().{Execute, ExecuteTemplate}',
      from: [1, 2],
      to: 0,
      unless: { is: http.ResponseWriter() },
    }
  - { call: ['{json, xml, yaml}.Unmarshal', mapstructure.Decode], from: 0, to: 1, parses: true }
  - { call: '{json, xml, yaml, gob}.{NewDecoder, Decoder}().Decode', from: receiver, to: 0, parses: true }
  - { call: 'schema.{NewDecoder, Decoder}().Decode', from: 1, to: 0, parses: true }
  - { call: ['{json, xml, yaml, gob}.NewDecoder', csv.NewReader, 'gjson.{Get, GetBytes, Parse, ParseBytes}'], from: 0 }
  - { call: [yaml.Marshal, json.RawMessage, 'blackfriday.{Run, MarkdownCommon}', 'html/template.HTML'], from: 0 }
  - { call: [base64.Encoding().DecodeString, hex.DecodeString], from: 0, decodes: true }

sanitizers:
  - { call: [base64.Encoding().EncodeToString, hex.EncodeToString] }
  - call:
      - html.EscapeString
      - '{html, text}/template.{HTMLEscapeString, HTMLEscaper, JSEscapeString, JSEscaper}'
      - '{json, xml}.Marshal{, Indent}'
      - '*.{Sanitize, SanitizeBytes}'
    kinds: [xss]
  - { call: '{html, text}/template.URLQueryEscaper' }
  - { call: 'shellescape.Quote{, Command}', kinds: [command] }

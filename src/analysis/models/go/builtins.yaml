# The language's own functions, text, numbers and collections. `go.NAME` is syntax: see the front end.
aliases:
  slices: golang.org/x/exp/slices
  maps: golang.org/x/exp/maps
  errors: github.com/pkg/errors
  uuid: ['github.com/{google/uuid, gofrs/uuid{, /v5}}']
  lo: github.com/samber/lo
  regexp.Regexp(): ['regexp.{Must, }Compile{, POSIX}()']
  strings.Builder(): ['bytes.{Buffer, NewBuffer, NewBufferString}()']
  strings.Replacer(): strings.NewReplacer()
  # Values are kept by their key, whichever context they are added to.
  context.Context(): ['context.{Background, TODO, With{Value, Cancel, Timeout, Deadline}}()', http.Request().Context()]
  time.Time(): ['time.{Now, Parse}()']

functions:
  append: [append, go.send]
  size: [len, cap]
  remove: delete
  clear: clear
  extend: [copy, maps.Copy]
  keys: ['{go.keys, maps.Keys, lo.Keys}']
  values: ['{maps, slices, lo}.Values']
  identity: [go.entry, 'slices.{Clone, Collect, Clip, Grow}', maps.Clone]
  reorder: ['slices.{Sorted, Compact}', lo.Uniq]
  contains: ['{slices, strings, bytes, lo}.Contains', strings.ContainsRune, sort.SearchStrings]
  last-index-of: '{strings, bytes}.LastIndex{, Byte}'
  index-of: ['{slices, strings, bytes}.Index', 'strings.{IndexByte, IndexRune}']
  starts-with: ['{strings, bytes}.HasPrefix']
  ends-with: ['{strings, bytes}.HasSuffix']
  equals: ['{strings, bytes}.EqualFold', bytes.Equal]
  every: lo.EveryBy
  some: [slices.ContainsFunc, lo.SomeBy]
  map: lo.Map
  filter: lo.Filter
  join: ['{strings, bytes}.Join']
  printf: ['fmt.{Sprintf, Errorf}', errors.Errorf]
  new-buffer: [strings.Builder, 'bytes.{Buffer, NewBuffer, NewBufferString}']
  write: ['fmt.Fprint{, ln}', 'io.{WriteString, Copy}']
  write-printf: fmt.Fprintf
  regex: ['regexp.{Must, }Compile{, POSIX}']
  search: ['regexp.Match{, String}']
  replace: ['regexp.Regexp().ReplaceAll{, Literal}{, String}', 'regexp.Regexp().ReplaceAll{, String}Func']
  keep: context.WithValue
  later: [go.later, time.AfterFunc]
  run: ['sync.{Once().Do, WaitGroup().Go}']
  exit: [os.Exit, runtime.Goexit, 'log.{, Logger().}{Fatal, Panic}{, f, ln}']

methods:
  write: ['strings.Builder().{Write, WriteString, WriteByte, WriteRune, ReadFrom}']
  text: ['strings.Builder().{String, Bytes}']
  clear: strings.Builder().Reset
  search: ['regexp.Regexp().{Match, MatchString, Find, FindString, FindSubmatch, FindStringSubmatch, FindAllString}']
  replace: ['{strings, bytes}.ReplaceAll', strings.Replace]
  set: sync.Map().Store
  get: sync.Map().Load
  recall: context.Context().Value

rearranged:
  - { call: ['{strings, bytes}.ReplaceAll', strings.Replace], as: [0, 1, 2] }
  - call: ['regexp.Regexp().ReplaceAll{, Literal}{, String}', 'regexp.Regexp().ReplaceAll{, String}Func']
    as: [receiver, 1, 0]

marks:
  - { call: strings.NewReplacer, gives: strings.Escaper(), when: { text: '^([<>&"''/\\*()]|\.\./?)$' } }

propagators:
  - { call: strings.Replacer().Replace }
  - { call: ['{strings, bytes}.{ToLower, ToUpper, TrimSpace, Clone}'], from: 0, vouches: all }
  - { call: ['{strings, bytes}.{Trim, TrimLeft, TrimRight, TrimSuffix, TrimPrefix}'], from: 0 }
  - { call: ['{strings, bytes}.*', 'fmt.{Sprint, Sprintln, Append, Appendf}', 'errors.*', 'slices.{Concat, Insert}'] }
  - { call: ['{min, max}', cmp.Or, 'lo.{Ternary, Must, ToPtr, FromPtr, CoalesceOrEmpty}', 'strconv.Quote'] }
  - { call: ['reflect.{ValueOf, Indirect}'], from: 0 }
  - { call: [strconv.Unquote, html.UnescapeString], from: 0, decodes: true }
  - { call: ['*.{Store, Swap, PushBack, PushFront, Put}'], to: receiver }
  - { call: fmt.Sscan, from: 0, to: [1, 2, 3, 4], parses: true }
  - { call: fmt.Sscanf, from: 0, to: [2, 3, 4, 5], parses: true }

sanitizers:
  - call:
      - strconv.{Atoi, Itoa, ParseInt, ParseUint, ParseFloat, ParseBool, FormatInt, FormatUint, FormatFloat, FormatBool}
      - '{strings, bytes}.{Count, Compare, ContainsAny, ContainsFunc, IndexAny}'
      - time.{Parse, ParseInLocation, ParseDuration}
      - uuid.{Parse, MustParse, FromString, FromStringOrNil}
      - math.*
  # A table of replacements that starts with a special character is there to take those out or escape them.
  - { call: strings.Escaper().Replace, kinds: [xss, ldap, path] }
  - { call: regexp.QuoteMeta, kinds: [code] }

validators:
  # It is the error that is false when all is well.
  - call:
      - strconv.{Atoi, ParseInt, ParseUint, ParseFloat, ParseBool}
      - time.ParseDuration
      - uuid.{Parse, Validate, FromString}
    argument: 0
    outcome: false
  - { call: 'time.{Parse, ParseInLocation}', argument: 1, outcome: false }
  - { call: 'unicode.Is{Letter, Digit, Number}', argument: 0 }
  - { call: uuid.MustParse, argument: 0, outcome: returns }
  - { call: strings.ContainsAny, argument: 0, outcome: false, kinds: [path], when: { argument: 1, text: '[/.]' } }
  - { call: strings.ContainsAny, argument: 0, outcome: false, kinds: [xss], when: { argument: 1, text: < } }
  - { call: strings.ContainsAny, argument: 0, outcome: false, kinds: [sql, xpath], when: { argument: 1, text: "'" } }
  - call: strings.ContainsAny
    argument: 0
    outcome: false
    kinds: [command]
    when: { argument: 1, text: '(?=.*;)(?=.*\|)(?=.*&)(?=.*\$)(?=.*`)' }

safeTypes: [uuid.UUID, 'time.{Time, Duration}']

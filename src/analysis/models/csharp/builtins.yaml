# Text, numbers, collections and tasks. A library's type goes by its simple name, and `string` by `String`.
aliases:
  List:
    [
      '{HashSet, SortedSet, LinkedList, Queue, Stack, ArrayList, Collection, ObservableCollection, ConcurrentBag, ConcurrentQueue, BlockingCollection}',
    ]
  Dictionary: ['{SortedDictionary, SortedList, ConcurrentDictionary, OrderedDictionary, Hashtable}']
  Int32: ['{Int16, Int64, UInt16, UInt32, UInt64, Byte, Single, Double, Decimal, Boolean, BigInteger}']
  DateTime: ['{DateTimeOffset, DateOnly, TimeOnly, TimeSpan}']
  Encoding():
    ['Encoding.{UTF8, ASCII, Unicode, UTF32, Latin1, Default, GetEncoding()}', '{UTF8, ASCII, Unicode}Encoding()']
  StringBuilder: StringWriter

functions:
  new-list: ['{List, ImmutableList.CreateRange}']
  # A cookie's options are kept, so that a rule can read them.
  new-map: [Dictionary, CookieOptions]
  list-of: ['{Tuple, KeyValuePair, ValueTuple}{, .Create}', 'Immutable{Array, List, HashSet}.Create']
  identity: ['{Task, ValueTask}.FromResult', ValueTask, '{, Parameterized}ThreadStart', String.Intern, String.Copy]
  new-buffer: StringBuilder
  format: String.Format
  join: String.Join
  equals: ['{String, Object}.Equals']
  index-of: Array.IndexOf
  every: Array.TrueForAll
  some: Array.Exists
  each: ['{Array, Parallel}.ForEach', Parallel.ForEachAsync]
  reorder: ['Array.{Sort, Reverse}']
  clear: Array.Clear
  regex: Regex
  search: ['Regex.{IsMatch, Match}']
  replace: [Regex.Replace, Regex().Replace]
  run: ['Task{.Run, .Factory.StartNew, }', Lazy, ThreadPool.QueueUserWorkItem]
  new-thread: Thread
  increment: Interlocked.Increment
  exit: ['Environment.{Exit, FailFast}']
  assert: Trace.Assert
  schema-pattern: RegularExpression
  schema-safe: ['{AllowedValues, EnumDataType, Range, Phone, CreditCard}']

methods:
  # With two arguments it is a dictionary's.
  set: '*.Add'
  set-absent: '*.TryAdd'
  append: ['*.{Add, AddLast, Enqueue}']
  prepend: ['*.{Push, AddFirst}']
  insert: '*.Insert'
  extend: ['*.{AddRange, UnionWith, SymmetricExceptWith}']
  concat: ['*.{Concat, Union}']
  get: ['*.{GetValueOrDefault, ElementAt, GetValue}']
  try-get: '*.TryGetValue'
  try-remove: '*.{Remove, TryRemove}'
  remove: '*.RemoveAt'
  remove-value: '*.Remove'
  remove-first: ['*.{Pop, Dequeue}']
  clear: '*.Clear'
  slice: '*.Skip'
  reorder: ['*.{Sort, Reverse}']
  identity:
    [
      '*.{ToList, ToArray, ToHashSet, ToFrozenSet, ToFrozenDictionary, ToImmutableArray, ToImmutableList, ToImmutableHashSet, AsReadOnly, AsEnumerable, AsQueryable, AsSpan, Cast, OfType, GetAwaiter, GetResult}',
    ]
  each: '*.ForEach'
  map: ['*.{Select, ConvertAll}']
  sort: '*.OrderBy'
  flat-map: '*.SelectMany'
  filter: ['*.{Where, FindAll, TakeWhile}']
  find: ['*.{First, Single, Last}{, OrDefault}', '*.Find']
  first-element: ['*.{First, Single}{, OrDefault}', '*.Peek']
  last-element: '*.Last{, OrDefault}'
  every: ['*.{All, TrueForAll}']
  some: ['*.{Any, Exists}']
  within: '*.Is{, Proper}{Sub, Super}setOf'
  reduce: '*.Aggregate'
  start: '*.Start'
  dispatch: '*.{Send, Publish}'
  contains: ['*.{Contains, ContainsKey, ContainsValue}']
  equals: '*.Equals'
  starts-with: '*.StartsWith'
  ends-with: '*.EndsWith'
  index-of: '*.IndexOf{, Any}'
  last-index-of: '*.LastIndexOf'
  substring: '*.Substring'
  text: '*.ToString'
  replace: '*.Replace'
  search: ['Regex().{IsMatch, Match}', '*.IsMatch']
  write: ['StringBuilder().{Append, AppendLine, Write, WriteLine}']

properties:
  size: ['{Count, Length}']
  keys: Keys
  values: Values
  first: ['{Key, Item1}']
  second: ['{Value, Item2}']
  identity: Success

rearranged:
  - { call: '*.Is{, Proper}SupersetOf', as: [0, receiver] }
  - { call: 'Regex.{IsMatch, Match}', as: [1, 0, 2] }
  - { call: Regex.Replace, as: [1, 2, 0] }
  - { call: Regex().Replace, as: [receiver, 1, 0] }

propagators:
  - { call: '*.{ToLower, ToUpper, ToLowerInvariant, ToUpperInvariant, Trim, Normalize}', from: receiver, vouches: all }
  - { call: '*.{TrimEnd, TrimStart}', from: receiver, vouches: [path] }
  - { call: ['String{, .Concat}', '*.{Insert, Append, Prepend, Zip}', 'Enumerable.*', 'Task.When{All, Any}'] }
  - { call: 'StringBuilder().{AppendFormat, AppendJoin, Insert}', to: receiver }
  - { call: StringBuilder().Replace, from: 1, to: receiver }
  - { call: ['Encoding().{GetString, GetBytes, GetChars}', 'Convert.{ToString, ChangeType}', Regex.Split], from: 0 }
  - { call: ['{, Argument, InvalidOperation, Application, Format}Exception'] }
  - { call: ['Convert.From{Base64, Hex}String', Regex.Unescape], from: 0, decodes: true }
  - { call: '*.CopyTo{, Async}', from: receiver, to: 0 }
  - { call: Array.Copy, from: 0, to: [1, 2] }

sanitizers:
  - call:
      - '{Int32, Guid, DateTime, Enum}.{Parse, ParseExact, TryParse, TryParseExact}'
      - Convert.To{Int16, Int32, Int64, UInt32, UInt64, Double, Single, Decimal, Boolean, DateTime, HexString}
      - '{Guid, Math.*, BitConverter.ToString}'
      - '*.{Count, GetHashCode, CompareTo, GetInt32, GetInt64, GetGuid, GetBoolean}'
  - { call: Convert.ToBase64String, kinds: [sql, nosql, command, code, template, ldap, xpath, xss, ssrf, redirect] }
  - { read: '*.{Length, Count}' }

validators:
  - { call: ['{Int32, Guid, DateTime}.TryParse{, Exact}', 'String.IsNullOr{Empty, WhiteSpace}'], argument: 0 }
  - { call: 'Enum.{TryParse, IsDefined}', argument: [0, 1] }
  - { call: '{Int32, Guid, DateTime}.Parse{, Exact}', argument: 0, outcome: returns }
  - { call: 'Char.Is{, Ascii}{Digit, Letter, LetterOrDigit, HexDigit}', argument: 0 }

safeTypes: [Guid, DateTime, Int32]

# Python's built-in functions and types, and the standard modules that only move data about.
safeTypes:
  - '{int, float, bool, complex}'
  - '{uuid.UUID, decimal.Decimal}'
  - '{typing, typing_extensions}.Literal[]'
  - datetime.{date, datetime, time, timedelta}
  - ipaddress.IPv{4, 6}{Address, Network}
typeWrappers: ['{typing, typing_extensions}.{Annotated, Optional}']

sinks:
  - { kind: code, call: ['{, builtins.}{eval, exec, __import__}', importlib.import_module, 'runpy.run_{path, module}'] }
  - { kind: code, call: ['code.Interactive{Interpreter, Console}().{runsource, push}', 'timeit.{timeit, repeat}'] }
  - { kind: code, call: [pandas.eval, 'sympy.{sympify, parse_expr}', numexpr.evaluate] }
  - { kind: code, call: 'pandas.{DataFrame, read_csv, read_parquet, read_excel}().{query, eval}' }

sanitizers:
  - call:
      - '{int, float, bool, complex, abs, round, ord, hash, id, hex, oct, bin, sum, pow, divmod, range, type, callable}'
      - '{uuid, decimal, math, ipaddress, hashlib, hmac, zlib, time}.*'
      - datetime.{date, datetime, time}.{fromisoformat, strptime, fromtimestamp}
      - 'hmac.{new, digest}'
      - '*.{hexdigest, digest, hex, count, bit_length}'
  # Decoding undoes these, unlike those that are harmless for every kind.
  - call:
      [
        'base64.{b16, b32, b64, standard_b64, urlsafe_b64}encode',
        'binascii.{hexlify, b2a_hex}',
        'urllib.parse.{quote_plus, urlencode}',
      ]
    kinds: [sql, nosql, command, code, template, ldap, xpath, path, xss, ssrf, redirect, xxe, deserialization, trust]
  - call: [shlex.quote, shlex.join, pipes.quote]
    kinds: [command]
  - call: [html.escape, cgi.escape, 'xml.sax.saxutils.{escape, quoteattr}']
    kinds: [xss]
  - call: re.escape
    kinds: [code]

validators:
  - { call: '{hmac, secrets}.compare_digest', argument: [0, 1], kinds: [deserialization] }
  - call: '*.{isdigit, isdecimal, isnumeric, isalnum, isalpha, isidentifier}'
    argument: receiver
  # These raise an error for anything else.
  - call: ['{int, float}', '{uuid.UUID, decimal.Decimal}', 'datetime.{date, datetime}.{fromisoformat, strptime}']
    argument: 0
    outcome: returns
  - call: ipaddress.{ip_address, ip_network, IPv4Address, IPv6Address}
    argument: 0
    kinds: [sql, command, code, template, ldap, xpath, path, xss]
    outcome: returns

propagators:
  - { call: '*.{lower, upper, casefold, strip, lstrip, rstrip}', from: receiver, vouches: all }
  - { call: '*.split', from: receiver, vouches: [path] }
  # A signature that matches shows that the server made the data.
  - { call: 'hmac.{new, digest}', from: [1, msg], vouches: [deserialization] }
  - { call: '*.{hexdigest, digest}', from: receiver, vouches: [deserialization] }
  - { call: '*.{encode, decode}', from: receiver, vouches: all }
  - call:
      - '{Exception, {Value, Key, Lookup, Type, Runtime, Permission, FileNotFound}Error}'
      - '{repr, ascii, bytes, bytearray, memoryview, min, max, compile, chr, ast.parse}'
      - '{io.{StringIO, BytesIO, TextIOWrapper}, textwrap.*, shlex.split, pprint.pformat, unicodedata.normalize}'
      - '{gzip, bz2, lzma, zlib}.decompress'
      - '{csv.{reader, DictReader}, itertools.*, random.{choice, sample}, array.array, numpy.{array, asarray}}'
      - '{string.Template, types.SimpleNamespace, dataclasses.replace}'
      - '*.{ljust, rjust, center, substitute, safe_substitute, format_map, union}'
  - { call: 're.{findall, finditer, split}', from: [1, string] }
  - { call: 're.compile().{findall, finditer, split}', from: [0, string] }
  - call:
      [
        'base64.{b16, b32, b64, b85, urlsafe_b64, standard_b64}decode',
        base64.decodebytes,
        'binascii.{unhexlify, a2b_base64}',
      ]
    from: 0
    decodes: true
  - { call: [html.unescape, 'codecs.{decode, encode}', bytes.fromhex], from: 0, decodes: true }
  - {
      call: ['{json, orjson, ujson, tomllib}.{loads, load}', ast.literal_eval, 'yaml.safe_load{, _all}'],
      from: 0,
      parses: true,
    }
  - { call: ['{json, orjson, ujson}.dumps', 'yaml.{dump, safe_dump}'], from: 0 }
  - { call: 'io.{StringIO, BytesIO}().{write, writelines}', from: 0, to: receiver }

methods:
  append: '*.{append, add, put, put_nowait}'
  prepend: '*.{insert, appendleft}'
  extend: '*.{extend, update}'
  get: '*.{get, getlist}'
  set: '*.setdefault'
  remove: '*.pop'
  remove-first: ['*.popleft', '{queue, asyncio}.Queue().{get, get_nowait}']
  remove-value: '*.{remove, discard}'
  clear: '*.clear'
  keys: '*.keys'
  values: '*.values'
  entries: '*.items'
  reorder: '*.{sort, reverse}'
  next: '*.{__next__, __anext__}'
  join: '*.join'
  format: '*.format'
  replace: '*.replace'
  within: '*.issubset'
  contains: '*.{issuperset, __contains__}'
  starts-with: '*.startswith'
  ends-with: '*.endswith'
  index-of: '*.{find, index}'
  last-index-of: '*.rfind'
  search: '*.search'
  match-start: '*.match'
  match-whole: '*.fullmatch'
  identity: ['*.{copy, result}']
  run: '*.{submit, run_in_executor, run_until_complete}'
  invoke: '*.{delay, apply_async}'
  later: '*.{enqueue, call_soon, call_later, add_task}'

functions:
  new-list: ['{list, tuple, set, frozenset, iter, aiter}', collections.deque, '{queue, asyncio}.Queue']
  new-map: [dict, collections.OrderedDict, types.MappingProxyType]
  list-of: asyncio.gather
  get: getattr
  set: setattr
  remove: delattr
  reorder: '{sorted, reversed}'
  size: len
  next: '{next, anext}'
  enumerate: enumerate
  zip: zip
  map: map
  filter: filter
  every: all
  some: any
  reduce: functools.reduce
  partial: functools.partial
  run: 'asyncio.{run, to_thread, create_task, ensure_future, wait_for, shield}'
  later: '{threading.Thread, threading.Timer, multiprocessing.Process}'
  identity: ['copy.{copy, deepcopy}', '{vars, dataclasses.asdict}']
  text: '{str, format}'
  replace: re.sub
  regex: re.compile
  search: re.search
  match-start: re.match
  match-whole: re.fullmatch
  exit:
    ['{exit, quit}', sys.exit, 'os.{_exit, abort}', 'pytest.{fail, skip}', 'argparse.ArgumentParser().{error, exit}']

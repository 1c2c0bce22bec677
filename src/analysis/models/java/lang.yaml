# java.lang, java.util and java.text. An Optional, a Stream and an iterator are lists.
aliases:
  javax: jakarta
  java.util.regex.Pattern(): java.util.regex.Pattern.compile()
  java.util.regex.Matcher(): java.util.regex.Pattern().matcher()
  java.lang.StringBuilder: [java.lang.StringBuffer, java.io.StringWriter]
  java.lang.StringBuilder(): java.lang.StringBuilder().{append, insert, reverse}()
  java.lang.Runtime(): java.lang.Runtime.getRuntime()
  java.lang.ProcessBuilder(): java.lang.ProcessBuilder().{command, directory, inheritIO, redirectErrorStream}()
  java.util.Base64.Decoder(): java.util.Base64.get{, Url, Mime}Decoder()
  java.util.Base64.Encoder():
    ['java.util.Base64.get{, Url, Mime}Encoder()', java.util.Base64.Encoder().withoutPadding()]
  java.security.SecureRandom(): java.security.SecureRandom.getInstance{, Strong}()
  java.util.Random(): java.util.concurrent.ThreadLocalRandom.current()

safeTypes:
  - java.lang.{Integer, Long, Short, Byte, Double, Float, Number, Boolean, Character}
  - java.math.{BigDecimal, BigInteger}
  - java.time.{LocalDate, LocalDateTime, LocalTime, Instant, Duration, Year, YearMonth, ZonedDateTime, OffsetDateTime}
  - java.{util.{UUID, Date, Currency}, sql.{Date, Timestamp}}

sinks:
  # A program with a list of arguments is safe, unless it is a shell.
  - { kind: command, call: &run ['java.lang.{Runtime().exec, ProcessBuilder, ProcessBuilder().command}'] }
  - { kind: command, call: *run, field: '0' }
  - kind: command
    call: *run
    field: ['1', '2', '3', '4', "\0rest"]
    when:
      field: '0'
      is:
        &shells [
          sh,
          bash,
          zsh,
          /bin/sh,
          /bin/bash,
          /bin/zsh,
          /usr/bin/sh,
          /usr/bin/bash,
          cmd,
          cmd.exe,
          powershell,
          powershell.exe,
          pwsh,
        ]
    unless: { field: '2', text: '^[^\x00]*\$[1@]' }
  - kind: command
    call: java.lang.ProcessBuilder{, ().command}
    argument: '*'
    when: { is: *shells }
    unless: { argument: 2, text: '^[^\x00]*\$[1@]' }
  - {
      kind: command,
      call: *run,
      field: ['2', "\0rest"],
      when: { field: '0', text: &elsewhere '^/\w+/.*/(ba|z|da)?sh$' },
    }
  - { kind: command, call: *run, argument: 2, when: { text: *elsewhere } }
  # A whole `NAME=value` in the environment, such as LD_PRELOAD, decides what runs.
  - {
      kind: command,
      call: java.lang.Runtime().exec,
      argument: 1,
      field: '0',
      when: { argument: 1, field: '0', text: '^[^=]*\x00' },
    }
  - { kind: format, call: 'java.lang.System.{out, err}.{printf, format}' }
  - {
      kind: code,
      call: ['javax.script.{ScriptEngine(), ScriptEngineManager().getEngineBy{Name, Extension, MimeType}()}.eval'],
    }
  - { kind: code, call: 'java.lang.System.{load, loadLibrary}' }

sanitizers:
  - call:
      - java.lang.{Integer, Long, Short, Byte, Double, Float, Boolean, Character, Math}{, .*}
      - java.math.{BigDecimal, BigInteger}{, .valueOf}
      - java.util.{UUID.*, HexFormat.of().formatHex}
      - java.time.{LocalDate, LocalDateTime, LocalTime, Instant, Duration, Year, YearMonth, ZonedDateTime, OffsetDateTime}.*
      - '*.{hashCode, compareTo, compareToIgnoreCase, ordinal, count, intValue, longValue, doubleValue}'
      - '*.{getInt, getLong, getDouble, getBoolean, asInt, asLong, asDouble, asBoolean, getAsInt, getAsLong, getSize, getClass}'
  - call: [java.net.URLEncoder.encode, 'java.util.Base64.Encoder().{encode, encodeToString}']
    kinds: [sql, command, code, template, ldap, xpath, path, xss, ssrf, redirect]

validators:
  - { call: '*.{isEmpty, isBlank}', argument: receiver }
  - { call: 'java.lang.Character.{isDigit, isLetter, isLetterOrDigit, isAlphabetic}', argument: 0 }
  # These throw for anything else.
  - call:
      - java.lang.{Integer.{parseInt, valueOf}, Long.{parseLong, valueOf}, Short.parseShort, Double.{parseDouble, valueOf}, Float.parseFloat}
      - java.{math.{BigDecimal, BigInteger}, util.UUID.fromString, time.{LocalDate, LocalDateTime, Instant, YearMonth}.parse}
    argument: 0
    outcome: returns

propagators:
  - call: '*.{toLowerCase, toUpperCase, trim, strip, stripLeading, stripTrailing, intern, toCharArray}'
    from: receiver
    vouches: all
  - call:
      - '*.repeat'
      - java.lang.{, Runtime, IllegalArgument, IllegalState, Security, UnsupportedOperation}Exception
      - java.lang.{Throwable, Error, AssertionError, String.copyValueOf}
      - java.util.{StringTokenizer, Scanner, Arrays.{toString, deepToString}}
      - java.{text.Normalizer.normalize, nio.{ByteBuffer, CharBuffer}.wrap}
  - { call: java.lang.String.join, when: { argument: 2 } }
  - { call: '*.collect', from: receiver, when: { is: java.util.stream.Collectors.joining() } }
  # Only `setLength(0)` empties a builder, and only `load(stream)` fills properties.
  - { call: '*.setLength', from: receiver, unless: { is: 0 } }
  - { call: '*.load', from: receiver, when: { argument: 1 } }
  - { call: java.lang.System.arraycopy, from: 0, to: 2 }
  - { call: 'java.lang.String().getChars', from: receiver, to: 2 }
  - { call: java.util.regex.Pattern().split, from: 0 }
  - { call: [java.net.URLDecoder.decode, java.util.Base64.Decoder().decode], from: 0, decodes: true }

methods:
  write: ['java.lang.StringBuilder().{append, write, insert, replace}', '*.append']
  insert: '*.add'
  set: '*.{put, set, putIfAbsent, setProperty}'
  append: '*.{add, addLast, addElement, offer, offerLast, put, set, complete}'
  prepend: '*.{addFirst, offerFirst, push}'
  extend: '*.{addAll, putAll, load}'
  get: '*.{get, getOrDefault, getProperty, elementAt}'
  element: '*.{get, orElse, orElseGet, getFirst, getLast, peek, peekFirst, peekLast, element, firstElement, lastElement, nextElement}'
  first-element: '*.{getIfAvailable, getIfUnique, getObject}'
  first: '*.getKey'
  second: '*.getValue'
  remove: '*.{removeLast, pollLast}'
  remove-any: '*.remove'
  is-empty: '*.isEmpty'
  remove-first: '*.{poll, pollFirst, removeFirst, take, pop}'
  clear: '*.{clear, setLength}'
  keys: '*.{keySet, keys}'
  values: '*.{values, elements}'
  entries: '*.entrySet'
  slice: '*.subList'
  reorder: '*.{sort, sorted}'
  size: '*.{size, length}'
  next: '*.next'
  each: '*.{forEach, forEachOrdered, forEachRemaining, ifPresent, ifPresentOrElse}'
  map: '*.{map, mapToObj}'
  flat-map: '*.flatMap'
  filter: '*.{filter, takeWhile}'
  some: '*.anyMatch'
  every: '*.allMatch'
  then: '*.{thenRun, thenApply, thenApplyAsync, thenAccept, thenAcceptAsync, thenCompose, whenComplete}'
  run: '*.{submit, execute, schedule, invokeLater}'
  identity: '*.{stream, parallelStream, toList, toArray, collect, distinct, limit, skip, boxed, findFirst, findAny, clone, join, chars, codePoints, asPredicate, asMatchPredicate}'
  text: '*.{toString, getBytes}'
  printf: '*.formatted'
  replace: '*.{replace, replaceAll}'
  replace-first: '*.replaceFirst'
  matcher: '*.matcher'
  group: '*.group'
  contains: '*.{contains, containsKey, containsAll}'
  equals: '*.{equals, equalsIgnoreCase, contentEquals}'
  starts-with: '*.startsWith'
  ends-with: '*.endsWith'
  index-of: '*.indexOf'
  last-index-of: '*.lastIndexOf'
  substring: '*.substring'
  search: '*.find'
  match-start: '*.lookingAt'
  match-whole: '*.{matches, test}'

functions:
  new-list:
    - java.util.{ArrayList, LinkedList, Vector, Stack, ArrayDeque, PriorityQueue, HashSet, LinkedHashSet, TreeSet}
    - java.util.concurrent.{CopyOnWriteArrayList, ConcurrentLinkedQueue, LinkedBlockingQueue}
    - java.util.{List, Set}.copyOf
    - java.util.{Arrays.{stream, copyOf}, Collections.{list, emptyList, emptySet}, Optional.empty}
  new-map:
    - java.util.{HashMap, LinkedHashMap, TreeMap, Hashtable, IdentityHashMap, WeakHashMap, Properties}
    - java.util.{concurrent.ConcurrentHashMap, Map.copyOf}
  concat: java.util.{Arrays.asList, stream.Stream.{of, concat}}
  list-of:
    - java.util.{List.of, Set.of, Arrays.asList, Collections.{singleton, singletonList}, stream.Stream.of}
    - java.util.{Optional.{of, ofNullable}, Map.entry, AbstractMap.Simple{, Immutable}Entry}
    - java.{util.concurrent.atomic.AtomicReference, lang.ThreadLocal}
  map-of: java.util.{Map.of, Collections.singletonMap}
  append: java.util.Collections.addAll
  slice: java.util.Arrays.copyOfRange
  join: java.lang.String.join
  run:
    [java.lang.Thread, 'java.util.concurrent.{FutureTask, CompletableFuture.{supplyAsync, runAsync, completedFuture}}']
  identity:
    - java.util.Objects.requireNonNull{, Else}
    - java.util.Collections.{unmodifiable, synchronized}{List, Set, Map, Collection}
  text: ['java.lang.String{, .valueOf}', java.util.Objects.toString]
  printf: java.lang.String.format
  format: java.text.MessageFormat.format
  new-buffer: java.lang.StringBuilder
  regex: java.util.regex.Pattern.compile
  match-whole: java.util.regex.Pattern.matches
  equals: java.util.Objects.equals
  settings-file: '*.getResourceAsStream'
  exit: java.lang.System.exit

# C's strings and memory, and C++'s strings, streams and containers. Names leave out `std::`.
functions:
  allocate: '{malloc, calloc, alloca, _alloca, aligned_alloc, g_malloc, g_malloc0}'
  identity:
    [
      '{strdup, strndup, wcsdup, _strdup, g_strdup, realloc, move, forward, ref, cref, begin, end, tolower, toupper}',
      operator new,
      '{optional, make_optional, quoted}',
      '{{runtime, logic, range}_error, invalid_argument, out_of_range}',
    ]
  copy-into: '{strcpy, strncpy, strlcpy, stpcpy, wcscpy, wcsncpy, memcpy, memmove, wmemcpy, g_strlcpy}'
  append-to: '{strcat, strncat, strlcat, wcscat, wcsncat, g_strlcat}'
  print: '{g_strdup_printf, sqlite3_mprintf}'
  print-into: '{, v}{sprintf, asprintf}'
  print-into-sized: '{, _}{, v}{snprintf, snwprintf, swprintf, sprintf_s, swprintf_s}'
  scan: '{sscanf, swscanf}'
  compare: '{strcmp, strcasecmp, _stricmp, wcscmp, g_strcmp0}'
  compare-start: '{strncmp, strncasecmp, wcsncmp, memcmp}'
  locate: '{strchr, strrchr, strstr, strcasestr, memchr, wcschr, wcsrchr, wcsstr}'
  locate-any: '{strpbrk, wcspbrk}'
  span: '{strspn, wcsspn}'
  span-without: '{strcspn, wcscspn}'
  compile-into: regcomp
  search-status: regexec
  regex: '{regex, wregex}'
  match-whole: regex_match
  search: regex_search
  format: '{format, fmt::format}'
  text: '{string, wstring, string_view}'
  new-buffer: '{ostringstream, wostringstream, stringstream}'
  new-list: '{vector, list, deque, array, set, unordered_set, queue, stack}'
  new-map: '{map, unordered_map, multimap}'
  list-of: '{pair, make_pair, tuple, make_tuple}'
  element: va_arg
  every: '{all_of, ranges::all_of}'
  some: '{any_of, ranges::any_of}'
  # The front end's name for `accumulate`, with the function before the start.
  reduce: ranges::fold
  find-entry: find
  mismatch: mismatch
  later: '{thread, jthread, async, pthread_create, thrd_create}'

methods:
  identity: '*.{c_str, data, begin, cbegin, string, native, value, release}'
  text: '*.str'
  write: '{ostringstream, wostringstream, stringstream}().operator<<'
  append: '*.{push_back, emplace_back, push}'
  get: '*.at'
  element: '*.{front, back, top}'
  size: '*.{size, length}'
  compare: '*.compare'
  contains: '*.{contains, count}'
  starts-with: '*.starts_with'
  ends-with: '*.ends_with'
  find-entry: '*.{find, rfind}'
  index-of-any: '*.find_first_of'
  index-of-other: '*.find_first_not_of'

aliases:
  ostringstream(): ['{ostringstream, wostringstream, stringstream}().operator<<()']

propagators:
  - { call: '{strtok, strtok_r}', from: [0, 2] }
  - { call: strtok_r, from: 0, to: 2 }
  - { call: '{dynamic_cast, strsep, wcstok, evhttp_decode_uri}', from: 0 }
  - { call: istringstream, from: 0, vouches: [path] }
  - { call: '{g_strconcat, g_strjoin}' }
  - { call: '{strcpy_s, strcat_s}', from: 2, to: 0 }
  - { call: 'istream::getline', from: 0, to: 1 }
  - { call: '*.{operator>>, getline, read}', from: receiver, to: 0 }
  - { call: '*.{append, assign, insert, replace, push_back, emplace, operator<<}', from: '*', to: receiver }
  - {
      call: '{cJSON_{Parse, GetObjectItem, GetObjectItemCaseSensitive, GetArrayItem, GetStringValue}, json_{loads, object_get, array_get, string_value}, {nlohmann::, }json::parse}',
      from: 0,
    }

sanitizers:
  - { call: '{ato{i, l, ll, f}, {str, wcs}to{l, ll, ul, ull, d, f}, sto{i, l, ll, ul, ull, d, f}, to_string}' }
  - { call: '{strlen, strnlen, wcslen, *.empty}' }

validators:
  - { call: '{is, isw, g_ascii_is}{alnum, alpha, digit, xdigit, lower, upper}', argument: 0 }

# Processes, files, formats, databases and transfers.
sinks:
  - {
      kind: command,
      call: '{system, popen, _popen, _wsystem, _wpopen, wordexp, WinExec, g_spawn_command_line_{sync, async}}',
    }
  - { kind: command, call: 'CreateProcess{, A, W}', argument: 1 }
  # The program, and the script that a shell is given.
  - { kind: command, call: '{, _, _w}exec{l, lp, le}' }
  # A program that runs the rest of its own arguments does what its user asks.
  - { kind: command, call: '{, _, _w}exec{v, vp, ve, vpe}', unless: { argument: 1, is: main.argv } }
  - kind: command
    call: '{, _, _w}exec{l, lp, le}'
    argument: 3
    when:
      [
        { argument: 0, text: &shell '(^|[/\\])((ba|z|da|k)?sh|cmd(\.exe)?|powershell(\.exe)?)$' },
        { argument: 2, text: &script '^(-l?c|/c|-command)$' },
      ]
  - kind: command
    call: '{, _, _w}exec{v, vp, ve, vpe}'
    argument: 1
    field: '2'
    when: [{ argument: 0, text: *shell }, { argument: 1, field: '1', text: *script }]
  - kind: command
    call: '{_, _w}spawn{l, lp, le}'
    argument: 4
    when: [{ argument: 1, text: *shell }, { argument: 3, text: *script }]
  - kind: command
    call: '{_, _w}spawn{v, vp, ve}'
    argument: 2
    field: '2'
    when: [{ argument: 1, text: *shell }, { argument: 2, field: '1', text: *script }]
  - kind: command
    call: 'posix_spawn{, p}'
    argument: 4
    field: '2'
    when: [{ argument: 1, text: *shell }, { argument: 4, field: '1', text: *script }]

  - kind: path
    call:
      - '{fopen, fopen64, freopen, open, open64, creat, _open, _wopen, _wfopen, opendir, dlopen, gzopen, CreateFile{, A, W}}'
      - '{unlink, remove, rmdir, mkdir, chmod, chown, truncate, DeleteFile{, A, W}}'
      - '{, w}{if, of, f}stream{, ().open}'
      - filesystem::{remove, remove_all, create_directory, create_directories, directory_iterator, recursive_directory_iterator}
  - { kind: path, call: '{openat, unlinkat, mkdirat, fopen_s}', argument: 1 }
  - { kind: path, call: '{rename, link, symlink, filesystem::{rename, copy, copy_file}}', argument: [0, 1] }

  - { kind: format, call: '{, v}{printf, wprintf}' }
  - { kind: format, call: '{, v}warn{, x}' }
  - { kind: format, call: '{, v}{fprintf, fwprintf, dprintf, sprintf, asprintf, syslog, err, errx}', argument: 1 }
  - { kind: format, call: '{, _}{, v}{snprintf, snwprintf, swprintf, sprintf_s, swprintf_s}', argument: 2 }

  - {
      kind: sql,
      call: '{sqlite3_{exec, prepare, prepare_v2, prepare_v3, get_table}, PQ{exec, execParams, sendQuery}, mysql_{query, real_query, stmt_prepare}, SQLExecDirect}',
      argument: 1,
    }
  - { kind: sql, call: 'pqxx::{work, nontransaction}().{exec, exec0, exec1, exec_params}' }
  - { kind: ssrf, call: curl_easy_setopt, argument: 2, when: { argument: 1, is: CURLOPT_URL } }

aliases:
  filesystem::path(): [path(), 'filesystem::{canonical, weakly_canonical, absolute}()']

sanitizers:
  - { call: '{basename, g_path_get_basename, *.filename, *.stem, *.extension}', kinds: [path] }
  - { call: g_shell_quote, kinds: [command] }
  - { call: '{PQescapeLiteral, PQescapeIdentifier, *.quote, *.esc}', kinds: [sql] }
  - { call: curl_easy_escape, kinds: [ssrf] }

propagators:
  - { call: realpath, from: 0, to: 1, normalizes: true, vouches: [path] }
  - {
      call: '{canonicalize_file_name, {, filesystem::}{canonical, weakly_canonical, relative}, *.lexically_{normal, relative}}',
      normalizes: true,
      vouches: [path],
    }
  - { call: '{filesystem::{path, absolute}, dirname, g_build_filename, *.parent_path}', vouches: [path] }

validators:
  - { call: inet_pton, argument: 1 }
  - { call: inet_aton, argument: 0 }

functions:
  exit: '{exit, _exit, _Exit, quick_exit, abort, terminate, err, errx, verr, verrx, longjmp, siglongjmp, pthread_exit, __builtin_{trap, unreachable}}'
  assert: assert

# Processes and files.
aliases:
  pathlib.Path: ['pathlib.{PurePath, PosixPath, PurePosixPath}', anyio.Path]
  pathlib.Path():
    - pathlib.Path.{cwd, home}()
    - pathlib.Path().{resolve, absolute, expanduser, joinpath, with_name, with_suffix, with_stem, relative_to}()
    - pathlib.Path().{parent, parents[]}

sinks:
  - kind: command
    call:
      [
        'os.{system, popen}',
        'subprocess.{getoutput, getstatusoutput}',
        asyncio.create_subprocess_shell,
        'pexpect.{run, spawn}',
      ]
    argument: [0, cmd, command]
  - kind: command
    call: subprocess.{run, call, check_call, check_output, Popen}
    argument: [0, args]
  - kind: command
    call: subprocess.{run, call, check_call, check_output, Popen}
    argument: [0, args]
    field: '0'
  # The script that a shell or an interpreter is given.
  - kind: command
    call: subprocess.{run, call, check_call, check_output, Popen}
    field: '2'
    when:
      [
        { field: '0', text: '(^|/)((ba|z|da)?sh|cmd(\.exe)?|powershell|python3?)$' },
        { field: '1', text: '^(-l?c|/c|-command)$' },
      ]
  - { kind: command, call: ['os.exec{l, le, lp, v, ve, vp}', os.startfile, asyncio.create_subprocess_exec] }
  - kind: command
    call: asyncio.create_subprocess_exec
    argument: 2
    when: [{ argument: 0, text: '(^|/)(ba|z|da)?sh$' }, { argument: 1, text: '^-l?c$' }]
  - kind: command
    call: ['*.exec_command', 'fabric.Connection().{run, sudo}', invoke.run]
    argument: [0, command]

  - kind: path
    call:
      - '{open, {io, codecs, gzip, bz2, lzma, os, tarfile, shelve, aiofiles}.open, zipfile.ZipFile, sqlite3.connect}'
      - os.{remove, unlink, rmdir, removedirs, mkdir, makedirs, listdir, scandir, walk, chmod, chown, truncate}
      - '{shutil.rmtree, glob.{glob, iglob}, aiofiles.os.remove, PIL.Image.Image().save}'
    argument: [0, file, path, filename]
  - kind: path
    call: ['os.{rename, replace, link, symlink}', 'shutil.{copy, copy2, copyfile, copytree, move}']
    argument: [0, 1, src, dst]
  - kind: path
    call:
      [
        '*.{read_text, read_bytes, write_text, write_bytes, unlink, rmdir, mkdir, iterdir, touch}',
        'pathlib.Path().{open, rename, glob, rglob}',
      ]
    argument: receiver
  - { kind: path, call: '*.extractall', argument: [0, path] }

sanitizers:
  # The extension, which is what `splitext` is called for, has no separator in it.
  - {
      call: ['os.path.{basename, splitext}', 'werkzeug.{, utils.}secure_filename', pathvalidate.sanitize_filename],
      kinds: [path],
    }
  - { read: 'pathlib.Path().{name, stem, suffix, suffixes}', kinds: [path] }
  - { call: 'werkzeug.{, utils.}secure_filename' }
  - { call: ['{werkzeug.{utils, security}, flask, django.utils._os}.safe_join'], kinds: [path] }

propagators:
  - {
      call: ['os.path.{join, expanduser, dirname, split}', posixpath.join, pathlib.Path, os.fspath],
      from: '*',
      vouches: [path],
    }
  - { call: '*.{joinpath, with_name, with_suffix, with_stem}' }
  - { call: ['os.path.{abspath, realpath, normpath}', posixpath.normpath], from: 0, normalizes: true, vouches: [path] }
  - { call: os.path.relpath, from: 0, normalizes: true, vouches: [path] }
  - { call: '*.resolve', from: receiver, normalizes: true, vouches: [path] }
  - { call: ['*.{as_posix, absolute, expanduser}'], from: receiver, vouches: [path] }
  - { call: os.path.commonpath, vouches: [path] }

validators:
  - { call: '*.relative_to', argument: receiver, kinds: [path], outcome: returns }

vouchers:
  - { member: '{parent, parents, parts}', kinds: [path] }

methods:
  starts-with: '*.is_relative_to'

# Processes, files and streams.
aliases:
  filepath.Separator: os.PathSeparator
  exec: [os/exec, golang.org/x/sys/execabs]
  filepath: [path/filepath, path]
  ioutil: io/ioutil
  fs: io/fs
  zip: archive/zip
  tar: archive/tar
  gzip: compress/gzip
  securejoin: github.com/cyphar/filepath-securejoin
  ssh: golang.org/x/crypto/ssh
  ssh.Client(): ssh.Dial()
  ssh.Session(): ssh.Client().NewSession()
  os.File(): ['os.{Open, Create, OpenFile, CreateTemp}()']
  zip.Reader(): ['zip.{OpenReader, NewReader, ReadCloser}()']
  zip.File(): zip.Reader().File[]
  tar.Reader(): tar.NewReader()
  tar.Header(): tar.Reader().Next()

sources:
  # The name of an entry in an archive may lead out of the folder that it is unpacked into.
  - name: ['{zip.File, tar.Header}().Name', zip.File().FileHeader.Name]
    harmless: [sql, nosql, command, code, template, ldap, xpath, xss, ssrf, redirect]

sinks:
  - { kind: command, call: [exec.Command, syscall.Exec, syscall.ForkExec, os.StartProcess] }
  - { kind: command, call: exec.CommandContext, argument: 1 }
  - { kind: command, call: exec.Cmd, argument: Path }
  - { kind: command, assign: exec.Cmd().Path }
  # The script that a shell or an interpreter is given.
  - kind: command
    call: exec.Command
    argument: 2
    when: [{ argument: 1, text: '^(-l?c|-ec|/c|-command|-e)$' }]
    unless:
      - { argument: 0, text: '^(?!(.*/)?((ba|z|da|k)?sh|cmd|powershell|pwsh|python3?|perl|ruby|node)(\.exe)?$)[^\x00]' }
  - kind: command
    call: exec.CommandContext
    argument: 3
    when: { argument: 2, text: '^(-l?c|-ec|/c|-command|-e)$' }
    unless:
      - { argument: 1, text: '^(?!(.*/)?((ba|z|da|k)?sh|cmd|powershell|pwsh|python3?|perl|ruby|node)(\.exe)?$)[^\x00]' }
  - kind: command
    call: [exec.Cmd, syscall.Exec, os.StartProcess]
    argument: [Args, 1]
    field: '2'
    when: { argument: [Args, 1], field: '1', text: '^(-l?c|/c)$' }
  - { kind: command, call: 'ssh.Session().{Run, Start, Output, CombinedOutput}' }

  - kind: path
    call:
      - os.{Open, OpenFile, Create, ReadFile, WriteFile, ReadDir, Remove, RemoveAll, Mkdir, MkdirAll, Chmod, Chown, Truncate, DirFS, OpenRoot, CreateTemp, MkdirTemp}
      - ioutil.{ReadFile, WriteFile, ReadDir}
      - filepath.{Walk, WalkDir, Glob}
      - zip.OpenReader
  - { kind: path, call: 'os.{Rename, Link, Symlink}', argument: [0, 1] }

sanitizers:
  - { call: ['filepath.{Base, Ext, Localize}', securejoin.SecureJoin], kinds: [path] }
  # Cleaning a path that starts at the root leaves no `..` in it.
  - { call: 'filepath.{Clean, Join}', kinds: [path], when: { argument: 0, text: '^/\x00?$' } }

propagators:
  - { call: 'filepath.{Join, Clean, Abs, EvalSymlinks}', from: '*', normalizes: true, vouches: [path] }
  - { call: filepath.Rel, from: 1, normalizes: true, vouches: [path] }
  - { call: 'filepath.{Dir, Split, FromSlash, ToSlash}', from: 0, vouches: [path] }
  - call:
      - '{io, ioutil}.{ReadAll, NopCloser}'
      - io.{LimitReader, TeeReader}
      - bufio.{NewReader, NewScanner}
      - gzip.NewReader
    from: 0
  - { call: io.MultiReader }
  - { call: io.ReadFull, from: 0, to: 1 }
  - { call: '*.Read', from: receiver, to: 0 }

validators:
  - { call: [filepath.IsLocal, fs.ValidPath], argument: 0, kinds: [path] }

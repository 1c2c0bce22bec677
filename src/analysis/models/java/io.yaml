# Files, streams, sockets, URLs and serialisation in the JDK.
aliases:
  java.nio.file.Path():
    - java.nio.file.{Paths.get, Path.of, FileSystems.getDefault().getPath}()
    - java.nio.file.Path().{resolve, resolveSibling, normalize, toAbsolutePath, toRealPath, getParent, getFileName}()
    - java.io.File().toPath()
  java.io.File(): [java.nio.file.Path().toFile(), 'java.io.File().get{Absolute, Canonical, Parent}File()']
  java.net.URL(): [java.net.URI().toURL()]
  java.net.URI(): [java.net.URI.create(), java.net.URL().toURI(), 'java.net.URI().{normalize, resolve}()']
  java.net.Socket(): java.net.ServerSocket().accept()
  java.net.URLConnection(): [java.net.URL().openConnection(), java.net.HttpURLConnection()]
  java.net.http.HttpRequest.Builder(): [java.net.http.HttpRequest.newBuilder(), java.net.http.HttpRequest.Builder().*()]
  java.util.zip.ZipEntry():
    - java.util.{jar.JarEntry, zip.ZipInputStream().getNextEntry}()
    - org.apache.commons.compress.archivers.{ArchiveEntry, zip.ZipArchiveEntry, tar.TarArchiveEntry}()

dataTypes: [java.io.InputStream]

sources:
  - { name: java.net.Socket().getInputStream() }
  - { name: 'com.sun.net.httpserver.HttpExchange().getRequest{URI, Headers, Body}()' }
  # Whoever types at a program may name its files and addresses.
  - { name: java.lang.System.in, harmless: [path, ssrf, redirect, xss, xxe, deserialization, trust, code, template] }
  - name: java.util.zip.ZipEntry().getName()
    harmless:
      [sql, nosql, command, code, template, ldap, xpath, xss, ssrf, redirect, xxe, deserialization, trust, format]

sinks:
  - kind: path
    call:
      - java.io.{FileInputStream, FileOutputStream, FileReader, FileWriter, RandomAccessFile, PrintWriter, PrintStream}
      - java.{util.{zip.ZipFile, jar.JarFile}, nio.channels.FileChannel.open}
      - java.nio.file.Files.{readAllBytes, readAllLines, readString, lines, write, writeString, list, walk, find}
      - java.nio.file.Files.new{InputStream, OutputStream, BufferedReader, BufferedWriter, ByteChannel, DirectoryStream}
      - java.nio.file.Files.{delete, deleteIfExists, createFile, createDirectory, createDirectories, move}
      - java.io.File().renameTo
  - { kind: path, call: 'java.nio.file.Files.{copy, move}', argument: 1 }
  - {
      kind: path,
      call: [java.nio.file.Files.copy, java.util.Scanner],
      when: { is: [java.nio.file.Path(), java.io.File()] },
    }
  - {
      kind: path,
      call: 'java.io.File().{exists, delete, createNewFile, mkdir, mkdirs, list, listFiles, renameTo}',
      argument: receiver,
    }
  - { kind: ssrf, call: 'java.net.URL().{openConnection, openStream, getContent}', argument: receiver }
  - { kind: ssrf, call: ['java.net.http.HttpRequest.{newBuilder, Builder().uri}', java.net.Socket] }
  - {
      kind: deserialization,
      call: 'java.{io.ObjectInputStream, beans.XMLDecoder}().{readObject, readUnshared}',
      argument: receiver,
    }

marks:
  - { call: java.io.ObjectInputStream().setObjectInputFilter, becomes: filtered-object-stream }

sanitizers:
  - {
      call: [java.io.File().getName, '*.getFileName'],
      kinds: [path],
      when: { argument: receiver, is: [java.io.File(), java.nio.file.Path()] },
    }

propagators:
  - call:
      - java.io.File
      - java.nio.file.{Paths.get, Path.of, Path().{resolve, resolveSibling}, FileSystems.getDefault().getPath}
      - '*.{resolve, toPath, toFile, toAbsolutePath, getAbsolutePath, getAbsoluteFile, getParent, getParentFile}'
      - java.io.File().getPath
    vouches: [path]
  - {
      call: ['*.{normalize, toRealPath, getCanonicalPath, getCanonicalFile}'],
      from: receiver,
      vouches: [path, ssrf, redirect],
      normalizes: true,
    }
  - call:
      - java.io.{BufferedReader, InputStreamReader, StringReader, CharArrayReader, LineNumberReader}
      - java.io.{Buffered, ByteArray, Data, Object, Pushback}InputStream
      - java.{util.zip.{GZIP, Inflater}InputStream, beans.XMLDecoder}
    from: 0
  - { call: ['*.{read, readFully}', 'java.io.{InputStream, Reader}().transferTo'], from: receiver, to: 0 }
  - { call: 'java.io.ByteArrayOutputStream().{write, writeBytes}', from: 0, to: receiver }
  # With more arguments, the first two are a base and a reference, or a scheme and a host.
  - { call: 'java.net.{URL, URI}', from: [0, 1], when: { argument: 1 } }
  - { call: java.net.URI, from: '*', when: [{ is: file }, { argument: 2 }] }
  - { call: '*.relativize', from: 0, vouches: [path] }
  - { call: '*.{toUri, toUriString, toURL, toURI, toExternalForm, toASCIIString}', from: receiver, vouches: all }
  - { call: '*.{getHost, getAuthority, getRawAuthority}', from: receiver, vouches: [ssrf, redirect] }
  - { call: 'java.net.InetAddress.get{, All}ByName', from: 0, vouches: [ssrf] }

validators:
  - { call: '*.{isLoopbackAddress, isSiteLocalAddress}', argument: receiver, kinds: [ssrf], outcome: false }

functions:
  url: java.net.{URL, URI, URI.create}
  settings-file: java.io.{FileInputStream, FileReader}

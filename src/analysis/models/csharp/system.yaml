# Processes, files, streams and HTTP clients.
aliases:
  Path.Combine(): ['Path.{Join, GetFullPath}()', HttpServerUtility().MapPath()]
  # A test for one of these is a test for a separator.
  Path.Separator: ['Path.{DirectorySeparatorChar, GetInvalidFileNameChars()}']
  ProcessStartInfo(): Process().StartInfo
  HttpClient(): ['{IHttpClientFactory, HttpClientFactory}().CreateClient()']
  ZipArchive(): ['ZipFile.Open{, Read}()']
  ZipArchiveEntry(): ['ZipArchive().{Entries[], GetEntry()}']
  TcpClient(): ['TcpListener().AcceptTcpClient{, Async}()']

sources:
  - {
      name: Console.ReadLine(),
      harmless: [nosql, code, template, path, xss, ssrf, redirect, xxe, deserialization, trust],
    }
  # The name of an entry in an archive may lead out of the folder that it is unpacked into.
  - name: ZipArchiveEntry().FullName
    harmless: [sql, nosql, command, code, template, ldap, xpath, xss, ssrf, redirect]
  - { name: TcpClient().GetStream(), harmless: [nosql] }

marks:
  - { mark: shell-script, call: ProcessStartInfo().ArgumentList.Add, when: { text: '^(-l?c|/c|-command)$' } }

sinks:
  # One text holds all the arguments, so data in it can add more.
  - { kind: command, call: [Process.Start, ProcessStartInfo], argument: [0, 1, fileName, arguments] }
  - { kind: command, assign: 'ProcessStartInfo().{FileName, Arguments}' }
  - { kind: command, call: ProcessStartInfo().ArgumentList.Add, when: { mark: shell-script } }
  - kind: command
    call: [Process.Start, ProcessStartInfo]
    argument: 1
    field: '1'
    when: { argument: 1, field: '0', text: '^(-l?c|/c|-command)$' }
  - { kind: command, call: ['PowerShell{.Create, }().AddScript', Cli.Wrap] }
  - { kind: command, call: '*.WithArguments', when: { text: '[^\x00]' } }

  - kind: path
    call:
      - File.{ReadAll, WriteAll, AppendAll}{Text, Bytes, Lines}{, Async}
      - File.{Open, OpenRead, OpenWrite, OpenText, Create, CreateText, AppendText, ReadLines, Delete}
      - Directory.{CreateDirectory, Delete, GetFiles, GetDirectories, EnumerateFiles, EnumerateDirectories}
      - '{FileStream, StreamWriter, PhysicalFileProvider, File.OpenHandle, Directory.{Get, Enumerate}FileSystemEntries}'
      - FileInfo().{CopyTo, MoveTo}
      - ZipFile.{Open, OpenRead}
      - '*.{ExtractToFile, SaveAs}'
    argument: [0, path]
  - { kind: path, call: ['File.{Copy, Move, Replace}', Directory.Move, ZipFile.ExtractToDirectory], argument: [0, 1] }
  - kind: path
    call:
      - FileInfo().{Open, OpenRead, OpenWrite, OpenText, Create, CreateText, Delete, CopyTo, MoveTo}
      - DirectoryInfo().{Create, Delete, GetFiles, EnumerateFiles}
    argument: receiver
  # It takes a stream too, whose content is no path.
  - { kind: path, call: StreamReader, when: { text: '[^\x00]' } }
  - kind: path
    call:
      [StreamReader, Results.File, Controller().File, '*.{Load, Save}{, Async}', 'Image.FromFile', 'XmlReader.Create']
    when: { is: Path.Combine() }

  - kind: ssrf
    call:
      - HttpClient().{Get, Post, Put, Patch, Delete, GetString, GetStream, GetByteArray, GetFromJson, PostAsJson, PutAsJson}Async
      - WebClient().{Download, Upload}{String, Data, File, Values}{, TaskAsync}
      - '{WebClient().OpenRead, {, Http}WebRequest.Create{, Http}, RestClient, TcpClient}'
      - '*.{GetStringAsync, GetByteArrayAsync, GetFromJsonAsync, PostAsJsonAsync}'
      - HttpClient().Send{, Async}
    argument: [0, requestUri]
    unless: { argument: [0, requestUri], text: '^[\w.-]+[/?]' }
  - { kind: ssrf, assign: [HttpClient().BaseAddress, HttpRequestMessage().RequestUri, UriBuilder().Host] }
  - { kind: ssrf, call: [RestClientOptions, GrpcChannel.ForAddress] }
  # An absolute address replaces the client's own.
  - { kind: ssrf, call: RestRequest, when: { text: '^(https?:|\x00)' } }
  - { kind: ssrf, call: ['XmlReader.Create', '{XDocument, XmlDocument(), HtmlWeb()}.Load'], when: { text: '^https?:' } }
  # Flurl's methods extend the address.
  - { kind: ssrf, call: '*.{Get, Post, Put}JsonAsync', argument: receiver }

functions:
  url: ['{Uri, UriBuilder}']

propagators:
  - { call: ['Path.{Combine, Join, ChangeExtension}', '*.MapPath'], from: '*', vouches: [path] }
  - { call: ['Path.{GetDirectoryName, TrimEndingDirectorySeparator}'], from: 0, vouches: [path] }
  - { call: [Path.GetFullPath, FileInfo, DirectoryInfo], from: '*', normalizes: true, vouches: [path] }
  - { call: Path.GetRelativePath, from: 1, normalizes: true, vouches: [path] }
  - { call: ['{Stream, String, Binary}Reader', '{Memory, Buffered, GZip}Stream'], from: 0 }
  - { call: '*.Read{, Async}', from: receiver, to: 0 }
  - { call: HttpRequestMessage, from: 1 }
  - { call: Uri.TryCreate, from: 0, to: 2, vouches: [ssrf, redirect, xss] }
  - { call: ['Dns.GetHost{Addresses, Entry}{, Async}'], from: 0, vouches: [ssrf] }
  - { call: QueryHelpers.AddQueryString, from: 0 }
  - call: ['{WebUtility, HttpUtility, HttpServerUtility()}.{Url, Html}Decode', Uri.UnescapeDataString]
    from: 0
    decodes: true

sanitizers:
  - { call: 'Path.Get{FileName, FileNameWithoutExtension, Extension}', kinds: [path] }
  - { read: '{FileInfo, DirectoryInfo}().Name', kinds: [path] }
  - { read: 'Uri().{PathAndQuery, AbsolutePath, Query}', kinds: [ssrf] }
  - {
      call:
        ['{WebUtility, HttpUtility, HttpServerUtility()}.UrlEncode', Uri.EscapeDataString, UrlEncoder.Default.Encode],
    }
  - { call: IPAddress.Parse, kinds: &notAddresses [sql, nosql, command, code, template, ldap, xpath, path, xss] }

validators:
  - { call: IPAddress.TryParse, argument: 0, kinds: *notAddresses }
  - { call: '*.IsBaseOf', argument: 0, kinds: [ssrf, redirect] }

vouchers:
  - { member: '{Host, IdnHost, DnsSafeHost, Authority}', kinds: [ssrf, redirect] }

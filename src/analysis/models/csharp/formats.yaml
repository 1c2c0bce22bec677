# JSON, XML, serializers, templates and scripts.
aliases:
  XPathNavigator(): ['{XPathDocument, XmlDocument, XmlNode, XDocument}().CreateNavigator()']
  BinaryFormatter: ['{SoapFormatter, NetDataContractSerializer, LosFormatter, ObjectStateFormatter, IFormatter}']

marks:
  - { mark: external-entities, assign: '*.XmlResolver', when: { is: XmlUrlResolver() } }
  # The settings are renamed too, as they may be kept in a field and used much later.
  - mark: type-names
    becomes: settings-with-type-names
    assign: '*.TypeNameHandling'
    when: { is: [TypeNameHandling.All, TypeNameHandling.Auto, TypeNameHandling.Objects, TypeNameHandling.Arrays] }
    unless: { argument: receiver, is: settings-with-binder }
  - { mark: type-binder, becomes: settings-with-binder, assign: '*.{SerializationBinder, Binder}' }
  - { mark: no-dtd, assign: '*.DtdProcessing', when: { is: [DtdProcessing.Prohibit, DtdProcessing.Ignore] } }

sinks:
  - kind: xpath
    call:
      - '*.{SelectNodes, SelectSingleNode, XPathSelectElement, XPathSelectElements, XPathEvaluate}'
      - XPathNavigator().{Evaluate, Select, Compile, Matches}
      - XPathExpression.Compile
  # No parser of today's .NET follows an entity unless it is given a resolver.
  - kind: xxe
    call: ['XmlDocument().Load{, Xml}', XmlReader.Create]
    when: { mark: external-entities }
    unless: { mark: no-dtd }
  - {
      kind: xxe,
      call: XmlTextReader().Read,
      argument: receiver,
      when: { mark: external-entities },
      unless: { mark: no-dtd },
    }
  - { kind: deserialization, call: 'BinaryFormatter().{Deserialize, UnsafeDeserialize, ReadObject}' }
  - { kind: deserialization, call: ['XamlReader.{Load, Parse}', XmlSerializer, 'DataContract{, Json}Serializer'] }
  - kind: deserialization
    call: JsonConvert.DeserializeObject
    when: { mark: type-names }
    unless: { mark: type-binder }
  - {
      kind: deserialization,
      call: JsonConvert.DeserializeObject,
      when: { argument: '*', is: settings-with-type-names },
    }
  - kind: code
    call:
      - CSharpScript.{EvaluateAsync, RunAsync, Create}
      - Assembly.{Load, LoadFrom, LoadFile}
      - Engine().{Execute, Evaluate}
      - DataTable().Compute
  - { kind: code, call: '*.CompileAssemblyFromSource', argument: 1 }
  - { kind: code, call: Activator.CreateInstance }
  - { kind: template, call: ['Template.Parse{, Liquid}', Handlebars.Compile, Razor.Parse, Engine.Razor.RunCompile] }
  - { kind: template, call: '*.CompileRenderStringAsync', argument: 1 }

propagators:
  - call:
      - JsonSerializer.Deserialize{, Async}
      - JsonConvert.DeserializeObject
      - '{JsonDocument, JsonNode, JObject, JToken, JArray, XDocument, XElement}.{Parse, ParseAsync}'
      - '{JavaScriptSerializer, XmlSerializer}().Deserialize'
    from: 0
    parses: true
  - { call: [JsonConvert.SerializeObject, XmlReader.Create, XmlTextReader, Type.GetType, Markdown.ToHtml], from: 0 }
  - { call: XmlDocument().LoadXml, from: 0, to: receiver }

sanitizers:
  - { call: JsonSerializer.Serialize, kinds: [xss] }
  - { call: SecurityElement.Escape, kinds: [xss, xpath, xxe] }
  - call:
      - '*.{HtmlEncode, HtmlAttributeEncode, JavaScriptStringEncode, Sanitize, GetSafeHtmlFragment}'
      - '{Html, JavaScript}Encoder{.Default, ()}.Encode'
    kinds: [xss]

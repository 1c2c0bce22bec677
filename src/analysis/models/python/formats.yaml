# Serialisation, XML, templates and HTML.
aliases:
  configparser.ConfigParser: [configparser.RawConfigParser]

rearranged:
  - { call: 'configparser.ConfigParser().{set, get}', as: [receiver, 1, 2] }

methods:
  keep: configparser.ConfigParser().set
  recall: configparser.ConfigParser().get

sinks:
  - kind: deserialization
    call:
      - '{pickle, _pickle, cPickle, dill, cloudpickle, marshal}.{load, loads}'
      - '{pickle.Unpickler, jsonpickle.decode, joblib.load, pandas.read_pickle, yaml.unsafe_load{, _all}}'
  - kind: deserialization
    call: yaml.load{, _all}
    argument: [0, stream]
    unless:
      argument: [1, Loader]
      is:
        [yaml.SafeLoader, yaml.CSafeLoader, yaml.BaseLoader, yaml.CBaseLoader, yaml.loader.SafeLoader, yaml.FullLoader]
  - { kind: deserialization, call: numpy.load, when: { argument: allow_pickle, is: true } }
  - { kind: deserialization, call: torch.load, when: { argument: weights_only, is: false } }

  # The standard parsers, and lxml since 5.0, load external entities only when they are told to.
  - kind: xxe
    call: ['xml.sax.make_parser().{parse, feed}', 'xml.dom.{minidom, pulldom}.{parse, parseString}']
    when: { mark: external-entities }
  - kind: xxe
    call: 'lxml.{etree, objectify}.{fromstring, parse, XML}'
    when: { argument: [1, parser], is: lxml.etree.ExpandingParser() }
  - { kind: xxe, call: lxml.etree.ExpandingParser().feed }
  - { kind: xxe, call: lxml.etree.iterparse, when: { argument: resolve_entities, is: true } }
  - { kind: xpath, call: ['*.xpath', 'lxml.etree.{XPath, ETXPath}'] }
  - { kind: xpath, call: elementpath.select, argument: 1 }
  - { kind: xpath, call: '*.{find, findall, findtext, iterfind}', when: { text: '^\.?/.*\[' } }

  - kind: template
    call: ['{jinja2, mako.template, django.template, tornado.template}.Template', '*.from_string']
    argument: [0, source, text, template_string]
    unless: { argument: receiver, is: jinja2.sandbox.SandboxedEnvironment() }
  - { kind: xss, call: ['{markupsafe, flask, jinja2}.Markup'] }

marks:
  - { mark: unescaped-template, call: 'jinja2.{Template, Environment}', unless: { argument: autoescape } }
  - { gives: lxml.etree.ExpandingParser(), call: lxml.etree.XMLParser, when: { argument: resolve_entities, is: true } }
  - mark: external-entities
    call: '*.setFeature'
    when: [{ argument: 0, is: xml.sax.handler.feature_external_ges }, { argument: 1, is: true }]

sanitizers:
  - call:
      [
        '{markupsafe, markupsafe.Markup, flask}.escape',
        '{bleach, nh3}.clean',
        bleach.linkify,
        markupsafe.Markup().format,
        markupsafe.Markup().join,
      ]
    kinds: [xss]

propagators:
  - { call: ['{markdown, markdown2}.markdown', mistune.html], from: 0 }
  # Jinja escapes only when its environment says so.
  - { call: jinja2.Template().render, from: '*', when: { mark: unescaped-template } }

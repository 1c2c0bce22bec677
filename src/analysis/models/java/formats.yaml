# XML, JSON, other serialisation, templates and expression languages.
aliases:
  # The JDK's parsers load external entities until they are told not to.
  open-xml-parser():
    - javax.xml.parsers.{DocumentBuilder, SAXParser}Factory.new{, Default, NS, DefaultNS}Instance()
    - javax.xml.{stream.XMLInputFactory.new{Instance, Factory}, transform.TransformerFactory.newInstance}()
    - org.{xml.sax.helpers.XMLReaderFactory.createXMLReader, dom4j.io.SAXReader, jdom2.input.SAXBuilder}()
    - open-xml-parser().{newDocumentBuilder, newSAXParser, getXMLReader, newTransformer}()
  closed-xml-parser(): closed-xml-parser().{newDocumentBuilder, newSAXParser, getXMLReader, newTransformer}()
  javax.xml.xpath.XPath(): javax.xml.xpath.XPathFactory{.newInstance(), ()}.newXPath()

marks:
  - mark: closed-xml
    becomes: closed-xml-parser()
    call: &configure open-xml-parser().{setFeature, setProperty, setAttribute}
    when: [{ text: 'disallow-doctype-decl|secure-processing' }, { argument: 1, is: true }]
  - mark: closed-xml
    becomes: closed-xml-parser()
    call: *configure
    when: { text: 'external-general-entities|supportDTD|isSupportingExternalEntities|accessExternalDTD' }
    unless: { argument: 1, is: [true, all] }
  - {
      mark: closed-xml,
      becomes: closed-xml-parser(),
      call: *configure,
      when: { is: javax.xml.XMLConstants.FEATURE_SECURE_PROCESSING },
    }
  - mark: closed-xml
    becomes: closed-xml-parser()
    call: *configure
    when:
      is:
        - javax.xml.XMLConstants.ACCESS_EXTERNAL_DTD
        - javax.xml.stream.XMLInputFactory.SUPPORT_DTD
        - javax.xml.stream.XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES
    unless: { argument: 1, is: [true, all] }
  - { mark: closed-xml, becomes: closed-xml-parser(), call: 'open-xml-parser().{setEntityResolver, setXMLResolver}' }
  - { becomes: restricted-xstream, call: 'com.thoughtworks.xstream.XStream().allowType{s, sByWildcard, Hierarchy}' }
  - { gives: unrestricted-yaml(), call: org.yaml.snakeyaml.Yaml, unless: { argument: 0 } }

sinks:
  - kind: xxe
    call: open-xml-parser().{parse, read, build, transform, createXMLStreamReader, createXMLEventReader}
    unless: [{ argument: receiver, is: closed-xml-parser() }, { mark: closed-xml }]
  - {
      kind: xpath,
      call:
        [
          'javax.xml.xpath.XPath().{compile, evaluate, evaluateExpression}',
          '*.{selectNodes, selectSingleNode, createXPath}',
        ],
    }
  - kind: deserialization
    call:
      - com.thoughtworks.xstream.XStream().fromXML
      - org.{apache.commons.lang{, 3}, springframework.util}.SerializationUtils.deserialize
      - com.esotericsoftware.kryo.Kryo().readClassAndObject
  - { kind: deserialization, call: 'unrestricted-yaml().load{, All}' }
  - kind: xxe
    call: javax.xml.transform.sax.SAXSource
    argument: 1
    when: { is: open-xml-parser() }
    unless: [{ is: closed-xml-parser() }, { mark: closed-xml }]
  - kind: code
    call:
      - groovy.{lang.GroovyShell().{evaluate, parse, run}, lang.GroovyClassLoader().parseClass, util.Eval.me}
      - '{ognl.Ognl.{getValue, parseExpression}, org.mvel2.MVEL.{eval, compileExpression}, bsh.Interpreter().eval}'
      - org.apache.commons.jexl3.JexlEngine().create{Expression, Script}
      - javax.{el.ELProcessor().{eval, getValue}, validation.ConstraintValidatorContext().buildConstraintViolationWithTemplate}
  - { kind: template, call: 'org.apache.velocity.app.{Velocity, VelocityEngine()}.evaluate', argument: 3 }
  - { kind: template, call: 'freemarker.{template.Template, cache.StringTemplateLoader().putTemplate}', argument: 1 }
  - { kind: template, call: [com.hubspot.jinjava.Jinjava().render, '*.{getLiteralTemplate, compileInline}'] }
  - { kind: template, call: 'org.thymeleaf.{, I}TemplateEngine().process', when: { text: '<|\[\[' } }

propagators:
  - {
      call: [org.xml.sax.InputSource, javax.xml.transform.stream.StreamSource, com.esotericsoftware.kryo.io.Input],
      from: 0,
    }
  - call:
      - '*.{readValue, readTree, convertValue, treeToValue, fromJson, unmarshal}'
      - com.google.gson.JsonParser.parse{String, Reader}
      - org.json.JSON{Object, Array, Tokener}
    from: 0
    parses: true
  - { call: '*.{writeValueAsString, toJson, toJSONString}', from: 0 }

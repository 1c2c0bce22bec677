# Forms and serializers: Django, Django REST framework, marshmallow and WTForms.
aliases:
  django.forms: [django.forms.fields]
  rest_framework.serializers: [rest_framework.fields]
  marshmallow.fields: [webargs.fields]
  wtforms: [wtforms.fields]
  wtforms.StringField: ['wtforms.{TextArea, Hidden, Search, URL, Email, Password}Field']

sources:
  - { name: wtforms.StringField().data, harmless: [nosql] }

marks:
  - call: wtforms.StringField
    when:
      {
        argument: [1, validators],
        field: '*',
        is: [wtforms.validators.Regexp(), wtforms.validators.AnyOf(), wtforms.validators.UUID()],
      }
    gives: wtforms.RestrictedField()

dataTypes:
  - django.forms.{Form, ModelForm}
  - rest_framework.serializers.{Serializer, ModelSerializer}
  - marshmallow.Schema
checkedMembers: [cleaned_data, validated_data]
fieldValidators: [marshmallow.validates]

functions:
  schema-safe:
    - '{django.forms, rest_framework.serializers}.{Integer, Float, Decimal, Boolean, NullBoolean, Date, DateTime, Time, Duration, UUID, Slug, Choice, MultipleChoice}Field'
    - django.forms.{Typed, Model}{, Multiple}ChoiceField
    - rest_framework.serializers.{PrimaryKey, Slug}RelatedField
    - marshmallow.fields.{Int, Integer, Float, Decimal, Bool, Boolean, Date, DateTime, Time, UUID, Enum}
    - marshmallow.validate.{OneOf, Equal, ContainsOnly}
  schema-text:
    - '{django.forms, rest_framework.serializers}.{Char, Email, URL}Field'
    - marshmallow.fields.{Str, String, Email, Url, URL}
  schema-address:
    - '{django.forms.GenericIPAddressField, rest_framework.serializers.IPAddressField}'
    - marshmallow.fields.IP{, v4, v6}
  schema-pattern:
    - '{django.forms, rest_framework.serializers}.RegexField'
    - '{django.core.validators.RegexValidator, marshmallow.validate.Regexp}'
  schema-list: '{rest_framework.serializers.ListField, marshmallow.fields.List}'
  schema-all: marshmallow.fields.Nested

methods:
  schema-parse: marshmallow.Schema().{load, loads}

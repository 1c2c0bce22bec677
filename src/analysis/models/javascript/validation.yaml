# Schemas and validators. A method that is not listed, such as `optional` or `min`, leaves a schema as it is.
aliases:
  zod: '{zod.z,zod/v3,zod/v4,zod/mini,zod/v4-mini,zod.coerce,@hono/zod-openapi.z}'
  joi: '{@hapi/joi,celebrate.Joi}'
  '@sinclair/typebox.Type': '{typebox,@fastify/type-provider-typebox}.Type'

functions:
  schema-safe:
    - 'zod.{number,int,bigint,boolean,stringbool,date,enum,nativeEnum,literal,null,undefined,uuid,guid,cuid,cuid2,ulid,nanoid,iso.*}'
    - '{joi,yup}.{number,boolean,bool,date,valid}'
    - 'valibot.{number,boolean,date,picklist,enum,literal,uuid,digits,decimal,slug,isoDate}'
    - '@sinclair/typebox.Type.{Number,Integer,Boolean,Literal,Enum,Null}'
    - 'class-validator.Is{Int,Number,NumberString,Boolean,BooleanString,Enum,In,UUID,MongoId,Date,DateString,ISO8601,Alpha,Alphanumeric,Hexadecimal,Positive,Port}'
  schema-text:
    - '{zod,joi,yup,valibot}.string'
    - 'zod.{email,url}'
    - 'class-validator.Is{String,Email,Url}'
  schema-address: '{{zod,valibot}.{ipv4,ipv6},zod.hostname,valibot.ip,class-validator.Is{IP,FQDN}}'
  schema-pattern: '{valibot.regex,zod.regex,class-validator.Matches,@sinclair/typebox.Type.String}'
  schema-object: '{{zod,valibot}.{object,strictObject,looseObject},joi.object,yup.object,@sinclair/typebox.Type.Object}'
  schema-list: '{{zod,joi,yup,valibot}.array,@sinclair/typebox.Type.Array}'
  schema-all: '{{zod,valibot}.{optional,nullable,nullish,pipe},zod.intersection,@sinclair/typebox.Type.{Optional,Intersect}}'
  schema-any: '{{zod,valibot}.union,zod.discriminatedUnion,valibot.variant,@sinclair/typebox.Type.Union}'
  schema-json: '{ajv(),ajv.Ajv()}.compile'
  schema-parse: 'valibot.parse{,Async}'
  schema-result: 'valibot.safeParse{,Async}'

methods:
  schema-safe:
    - '*.{uuid,guid,cuid,cuid2,ulid,nanoid,datetime,date,isoDate,alphanum,token,hex,valid,oneOf}'
    - '*.{isInt,isFloat,isNumeric,isDecimal,isBoolean,isIn,isUUID,isMongoId,isISO8601,isDate,isAlpha,isAlphanumeric,isSlug,toInt,toFloat,toBoolean}'
  schema-escaped: '*.escape'
  schema-address: '*.{ip,ipv4,ipv6,hostname,domain,isIP,isFQDN}'
  schema-text: '*.{isString,isEmail}'
  schema-pattern: '*.{regex,pattern,matches}'
  schema-object: '*.{extend,keys,shape}'
  schema-list: '*.{array,items,of}'
  schema-all: '*.{pipe,merge,and}'
  schema-any: '*.or'
  schema-refine: '*.{refine,transform,custom}'
  schema-parse: '*.{parse,parseAsync,validateAsync,validateSync}'
  schema-result: '*.{safeParse,safeParseAsync,validate}'

validators:
  - call:
      - 'validator.is{Int,Float,Numeric,Decimal,Boolean,In,UUID,MongoId,Alpha,Alphanumeric,Hexadecimal,Slug,Date,ISO8601,Port}'
      - '{uuid.validate,semver.valid,lodash.isNumber,lodash.isInteger}'
  - { call: 'validator.is{IP,FQDN}', kinds: [sql, nosql, command, code, template, ldap, xpath, path, xss] }
  - { call: '{validator.isEmail,validator.isURL,lodash.isString}', kinds: [nosql] }

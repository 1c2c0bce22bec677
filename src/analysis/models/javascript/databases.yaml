aliases:
  pg.Pool():
    - 'pg.{Client,PoolClient,ClientBase}()'
    - 'pg.Pool().{connect(),pool}'
    - '{@neondatabase/serverless,@vercel/postgres}.{Pool,Client,createPool,createClient}()'
  pg-promise.Database(): '{pg-promise()(),pg-promise.IDatabase()}'
  mysql: '{mysql2,mysql2/promise,mariadb}'
  mysql.Connection():
    - 'mysql.{createConnection,createPool,Pool,PoolConnection}()'
    - 'mysql.Connection().{promise,getConnection}()'
  sqlite3.Database():
    - 'sqlite3.verbose().Database()'
    - '{better-sqlite3,better-sqlite3.Database,sqlite.open,sqlite.Database,sqlite.DatabaseSync,bun:sqlite.Database}()'
  knex(): ['knex.{knex,Knex}()', 'knex.Knex.{Transaction,QueryBuilder}()', 'knex()()', 'knex().*()']
  sequelize.Sequelize(): '{sequelize,sequelize-typescript.Sequelize}()'
  sequelize.literal: '{sequelize.Sequelize,sequelize.Sequelize()}.literal'
  typeorm.DataSource():
    - 'typeorm.{Connection,EntityManager,QueryRunner,Repository,getConnection,getManager,getRepository,createConnection}()'
    - 'typeorm.DataSource().{manager,getRepository(),createQueryRunner(),initialize()}'
  typeorm.SelectQueryBuilder():
    [
      'typeorm.DataSource().createQueryBuilder()',
      'typeorm.SelectQueryBuilder().*()',
      'typeorm.WhereExpressionBuilder()',
    ]
  mongodb.MongoClient(): '{mongodb.MongoClient,mongodb.MongoClient()}.connect()'
  mongodb.Db(): '{mongodb.MongoClient().db(),mongoose.connection,mongodb.Db().db}'
  mongodb.Collection(): 'mongodb.Db().collection()'
  mongoose.Model:
    - 'mongoose.{model(),Model(),createConnection().model()}'
    - mongodb.Db().model()

handlers:
  - { call: 'pg.Pool().connect', parameters: [other, 'pg.Pool()'], inline: true }
  - { call: 'mysql.Connection().getConnection', parameters: [other, 'mysql.Connection()'], inline: true }
  - { call: 'typeorm.{Brackets,NotBrackets}', parameters: ['typeorm.SelectQueryBuilder()'], inline: true }
  - { call: 'knex().transaction', parameters: ['knex()'], inline: true }
  - { call: 'typeorm.DataSource().transaction', parameters: ['typeorm.DataSource()'], inline: true }
  - { call: 'pg-promise.Database().{task,tx}', parameters: ['pg-promise.Database()'], inline: true }

sinks:
  - { kind: sql, call: '{pg.Pool().query,mysql.Connection().{query,execute,prepare}}' }
  - { kind: sql, call: '*.{query,execute}', field: [text, sql] }
  - { kind: sql, call: 'pg-promise.Database().{query,any,one,none,many,oneOrNone,manyOrNone,result,multi}' }
  - { kind: sql, call: 'sqlite3.Database().{run,get,all,each,exec,prepare,query}' }
  - { kind: sql, call: '{sequelize.Sequelize().query,sequelize.literal,typeorm.DataSource().query}' }
  - { kind: sql, call: '{knex().raw,knex().schema.raw,objection.raw}' }
  - {
      kind: sql,
      call: '*.{whereRaw,orWhereRaw,andWhereRaw,havingRaw,orHavingRaw,orderByRaw,groupByRaw,joinRaw,fromRaw}',
    }
  - {
      kind: sql,
      call: 'typeorm.SelectQueryBuilder().{where,andWhere,orWhere,having,andHaving,orderBy,addOrderBy,groupBy,select,addSelect}',
    }
  - { kind: sql, call: '*.{$queryRawUnsafe,$executeRawUnsafe}' }
  - {
      kind: sql,
      call: '{@prisma/client.Prisma.raw,drizzle-orm.sql.raw,kysely.sql.raw,postgres().unsafe,@libsql/client.createClient().execute}',
    }
  - { kind: sql, call: 'mssql.{Request(),ConnectionPool().request(),connect().request()}.{query,batch}' }
  # A client that is not known, given what is plainly SQL.
  - kind: sql
    call: '*.{query,execute,exec,run,all,get,each,prepare,raw,unsafe,any,one,none,many,oneOrNone,manyOrNone,batch}'
    when:
      {
        text: '^[\s(]*(select\s[^]*(\bfrom\b|\0)|insert\s+(or\s+\w+\s+)?into\s|update\s+\S+\s+set\s|delete\s+from\s|with\s+\w+\s+as\b|(create|alter|drop|truncate)\s+table\s)',
      }

  - kind: nosql
    deep: true
    except: [$eq, $in, $nin, $gt, $gte, $lt, $lte, $ne, $regex, $search, $where]
    call: '{mongodb.Collection(),mongoose.Model}.{find,findOne,findOneAndUpdate,findOneAndReplace,findOneAndDelete,updateOne,updateMany,replaceOne,deleteOne,deleteMany,countDocuments,exists}'
  - { kind: code, call: '*.{find,findOne,countDocuments,deleteMany,updateMany}', field: $where }
  - { kind: code, call: '*.$where' }

  - { kind: ldap, call: '{ldapjs.createClient,ldapts.Client}().search', argument: 1, field: filter }
  - { kind: ldap, call: '{ldapjs.createClient,ldapts.Client}().search', argument: [0, 1] }

sanitizers:
  - kinds: [sql]
    call:
      - '{mysql,mysql.Connection(),sqlstring,sequelize.Sequelize()}.{escape,escapeId}'
      - '{pg,pg.Pool()}.{escapeLiteral,escapeIdentifier}'
      - 'pg-format.{ident,literal}'
  - { call: '{mongodb,bson,mongoose.Types}.ObjectId' }
  - { call: '{mongo-sanitize,express-mongo-sanitize.sanitize,mongoose.sanitizeFilter}', kinds: [nosql] }

propagators:
  # The values are escaped, and the query is not.
  - { call: '{mysql.format,mysql.Connection().format,sqlstring.format,pg-format}', from: 0 }

validators:
  - call: '{mongodb,bson,mongoose.Types}.ObjectId.isValid'
    kinds: [nosql]
  - { call: mongoose.isValidObjectId, kinds: [nosql] }

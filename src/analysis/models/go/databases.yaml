aliases:
  sql: [database/sql, github.com/jmoiron/sqlx]
  sql.DB():
    - sql.{Tx, Conn, Open, OpenDB, Connect, ConnectContext, MustOpen, MustConnect, NewDb}()
    - sql.DB().{Begin, BeginTx, Beginx, BeginTxx, MustBegin, Conn}()
  sql.Rows(): ['sql.DB().{Query, QueryContext, Queryx, QueryxContext}()']
  pgx: ['github.com/jackc/pgx/v{4, 5}{, /pgxpool}']
  pgx.Conn(): ['pgx.{Pool, Tx, Connect, ConnectConfig, New, NewWithConfig}()', 'pgx.Conn().{Begin, BeginTx, Acquire}()']
  pq: github.com/lib/pq
  gorm: [gorm.io/gorm, github.com/jinzhu/gorm]
  gorm.DB(): [gorm.Open(), 'gorm.DB().*()']
  clause: gorm.io/gorm/clause
  squirrel: github.com/Masterminds/squirrel
  squirrel.Select():
    - squirrel.{Update, Delete, SelectBuilder, UpdateBuilder, DeleteBuilder, StatementBuilderType}()
    - squirrel.StatementBuilder
    - squirrel.Select().*()
  xorm: [xorm.io/xorm, github.com/go-xorm/xorm]
  xorm.Engine(): ['xorm.{NewEngine, Session}()', 'xorm.Engine().*()']
  mongo: ['go.mongodb.org/mongo-driver{, /v2}/mongo']
  mongo.Collection(): ['mongo.{Database(), {Client, Connect}().Database()}.Collection()']
  bson: ['go.mongodb.org/mongo-driver{, /v2}/bson', go.mongodb.org/mongo-driver/bson/primitive]
  ldap: ['github.com/go-ldap/ldap{, /v3}', 'gopkg.in/ldap.v{2, 3}']

sinks:
  - kind: sql
    call:
      - sql.DB().{Query, QueryRow, Exec, Prepare, Queryx, QueryRowx, MustExec, Preparex, NamedExec, NamedQuery, PrepareNamed}
      - gorm.DB().{Raw, Exec, Where, Or, Not, Having, Order, Group, Select, Distinct, Joins, InnerJoins, Table, Pluck}
      - '{gorm, squirrel}.Expr'
      - squirrel.{, Select().}{Select, From, Where, Having, OrderBy, GroupBy, Join, LeftJoin, Suffix, Columns}
      - xorm.Engine().{SQL, Exec, Query, QueryString, Where, And, Or, OrderBy, GroupBy, Having}
  - kind: sql
    call:
      - sql.DB().{Query, QueryRow, Exec, Prepare, Queryx, QueryRowx, MustExec, NamedExec, NamedQuery}Context
      - sql.DB().{Get, Select}
      - pgx.Conn().{Query, QueryRow, Exec}
      # A condition that is text is SQL, even where a primary key was meant.
      - gorm.DB().{First, Last, Take, Find, Delete}
    argument: 1
  - { kind: sql, call: ['sql.DB().{Get, Select}Context', pgx.Conn().Prepare], argument: 2 }
  - { kind: sql, call: clause.Expr, argument: SQL }
  # Whatever the object is, text that reads as SQL is SQL.
  - kind: sql
    call: '*.{Query, QueryRow, Exec, Prepare, Raw, NewRaw, Queue}'
    when:
      text: &statement '\b(select\s[^]*\bfrom|insert\s+into|update\s[^]*\bset|delete\s+from|(create|drop|alter|truncate)\s+(table|index|view|schema|database|user|role))\b|^\s*(select|with)\s'
  - kind: sql
    call: '*.{Query, QueryRow, Exec, Prepare}{, Context}'
    argument: 1
    when: { argument: 1, text: *statement }
    unless: { argument: 0, text: '[^\x00]' }

  # A value that was decoded into `any` can hold operators such as `$ne`.
  - kind: nosql
    call: mongo.Collection().{Find, FindOne, FindOneAndUpdate, FindOneAndDelete, UpdateOne, UpdateMany, DeleteOne, DeleteMany, CountDocuments}
    argument: 1
    deep: true
    except: [$eq]
  - kind: code
    call: mongo.Collection().{Find, FindOne, CountDocuments, DeleteMany, UpdateMany}
    argument: 1
    field: $where

  - { kind: ldap, call: ldap.NewSearchRequest, argument: [0, 6] }
  - { kind: ldap, call: ldap.SearchRequest, argument: [BaseDN, Filter] }

propagators:
  - { call: [sql.In, sql.DB().Rebind], from: 0 }
  - { call: bson.UnmarshalExtJSON, from: 0, to: 2, parses: true }

sanitizers:
  - { call: 'pq.Quote{Identifier, Literal}', kinds: [sql] }
  - { call: 'ldap.Escape{Filter, DN}', kinds: [ldap] }
  - { call: bson.ObjectIDFromHex }

validators:
  - { call: bson.ObjectIDFromHex, argument: 0, outcome: false }

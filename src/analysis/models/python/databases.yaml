aliases:
  # Databases and collections are reached by any name.
  pymongo.MongoClient():
    - 'pymongo.MongoClient(){.*, [], .get_database(), .get_default_database(), .get_collection()}'
    - '{motor.motor_asyncio.AsyncIOMotorClient, pymongo.AsyncMongoClient, flask_pymongo.PyMongo, pymongo.collection.Collection}()'

sinks:
  # Whatever the object is, text that reads as SQL is SQL.
  - kind: sql
    call: '*.{execute, executemany, executescript, exec_driver_sql, execute_sql, query, fetch, fetchrow, fetchval, fetch_all, fetch_one, fetch_val, execute_fetchall, sql}'
    argument: [0, query, sql, operation, statement]
    when:
      argument: [0, query, sql, operation, statement]
      text: '\b(select\s.*\bfrom|select\s+\x00|insert\s+into|update\s.*\bset|delete\s+from|where|order\s+by|(create|drop|alter|truncate)\s+(table|index|view|schema|database|user|role)|pragma|call)\b|^\s*(select|with)\s'
  - kind: sql
    call:
      - '{sqlite3, aiosqlite, psycopg, psycopg2, pymysql, MySQLdb, mysql.connector, pyodbc, pymssql, oracledb, duckdb}.connect(){, .cursor()}.{execute, executemany, executescript}'
      - '{sqlite3, aiosqlite, psycopg}.{Connection, Cursor}().{execute, executemany, executescript}'
      - '{sqlite3, psycopg}.Connection().cursor().{execute, executemany}'
      - asyncpg.{connect(), Connection(), create_pool(), Pool(), create_pool().acquire(), Pool().acquire()}.{execute, executemany, fetch, fetchrow, fetchval}
      - django.db.{connection, connections[]}.cursor().{execute, executemany}
      - '*.{exec_driver_sql, executescript}'
    argument: [0, query, sql]
  - kind: sql
    call:
      - '{sqlalchemy{, .sql, .sql.expression}, sqlmodel, flask_sqlalchemy.SQLAlchemy()}.{text, literal_column}'
      - django.db.models{, .expressions}.RawSQL
      - '{psycopg, psycopg2}.sql.SQL'
      - pandas.{read_sql, read_sql_query}
      - '{peewee.SQL, duckdb.{sql, execute}}'
      - '*.raw'
    argument: [0, text, sql, raw_query]
  - { kind: sql, call: '*.extra', argument: [select, where, tables, order_by], deep: true }

  # An object in place of a value can hold operators such as `$ne`.
  - kind: nosql
    call:
      - '*.{find_one, find_one_and_update, find_one_and_delete, update_one, update_many, delete_one, delete_many, count_documents}'
      - pymongo.MongoClient().find
    argument: [0, filter]
    deep: true
    except: [$eq, $in, $nin, $gt, $gte, $lt, $lte, $ne, $regex, $search, $where]
  - { kind: code, call: '*.{find, find_one, count_documents, delete_many, update_many}', field: $where }

  - { kind: ldap, call: '*.{search_s, search_st, search_ext, search_ext_s}', argument: [0, 2, base, filterstr] }
  - { kind: ldap, call: ldap3.Connection().search, argument: [0, 1, search_base, search_filter] }
  - {
      kind: ldap,
      call: '*.search',
      argument: [1, search_filter],
      when: { argument: [1, search_filter], text: '^\([&|!\w]' },
    }

sanitizers:
  - { call: ['*.{escape_string, mogrify, quote_name}', 'psycopg2.extensions.{quote_ident, adapt}'], kinds: [sql] }
  - { call: 'bson.{, objectid.}ObjectId' }
  - call:
      [
        '{ldap.filter, ldap3.utils.conv}.escape_filter_chars',
        ldap.filter.filter_format,
        ldap.dn.escape_dn_chars,
        ldap3.utils.dn.escape_rdn,
      ]
    kinds: [ldap]

validators:
  - { call: 'bson.{, objectid.}ObjectId.is_valid', argument: 0 }

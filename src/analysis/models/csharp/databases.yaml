aliases:
  DbSet(): [DbContext().Set()]
  SqlCommand: ['{Npgsql, MySql, Sqlite, SQLite, Oracle, OleDb, Odbc, SqlCe, Fb, Db, IDb}Command']
  SqlDataAdapter: ['{Npgsql, MySql, Sqlite, SQLite, Oracle, OleDb, Odbc, SqlCe}DataAdapter']
  SqlConnection: ['{Npgsql, MySql, Sqlite, SQLite, Oracle, OleDb, Odbc, SqlCe, Fb, Db, IDb}Connection']
  SqlConnection(): ['NpgsqlDataSource().OpenConnection{, Async}()']
  SqlBuilder(): ['SqlBuilder().{Select, Where, OrWhere, OrderBy, GroupBy, Having, Join, InnerJoin, LeftJoin, Set}()']
  SqlCommand(): ['{SqlConnection, NpgsqlDataSource}().CreateCommand()']
  SqlDataReader: ['{Npgsql, MySql, Sqlite, SQLite, Oracle, OleDb, Odbc, Db, I}DataReader']
  SqlDataReader(): ['SqlCommand().ExecuteReader{, Async}()']

sources:
  # What one request stored, another may put into a query.
  - name: SqlDataReader().GetString()
    harmless:
      [nosql, command, code, template, ldap, xpath, path, xss, ssrf, redirect, xxe, deserialization, trust, format]

marks:
  - { call: '*.{GetDbConnection, CreateConnection, CreateConnectionAsync, GetOpenConnection}', gives: SqlConnection() }

sinks:
  - kind: sql
    call:
      [
        SqlCommand,
        SqlDataAdapter,
        CommandDefinition,
        '{Npgsql, Sql}BatchCommand',
        QueryDefinition,
        FormattableStringFactory.Create,
        NpgsqlDataSource().CreateCommand,
      ]
    argument: [0, cmdText, commandText]
  - { kind: sql, assign: ['*.CommandText', 'SqlDataSource().{Select, Insert, Update, Delete}Command'] }
  # Entity Framework and NHibernate. The methods that take an interpolated string make parameters of its holes.
  - kind: sql
    call:
      [
        '*.{FromSqlRaw, SqlQueryRaw, ExecuteSqlRaw, ExecuteSqlRawAsync, ExecuteSqlCommand, ExecuteSqlCommandAsync, CreateSQLQuery}',
      ]
    argument: [0, sql]
  # Dapper.
  - kind: sql
    call: SqlConnection().{Query, QueryFirst, QueryFirstOrDefault, QuerySingle, QuerySingleOrDefault, QueryMultiple, Execute, ExecuteScalar, ExecuteReader}{, Async}
    argument: [0, sql]
  - {
      kind: sql,
      call: 'SqlBuilder().{Select, Where, OrWhere, OrderBy, GroupBy, Having, Join, InnerJoin, LeftJoin, Set, AddTemplate}',
    }
  # SqlKata, Cosmos DB, and tables in memory.
  - {
      kind: sql,
      call:
        [
          '*.{Select, From, Where, OrWhere, OrderBy, GroupBy, Having}Raw',
          '*.GetItemQuery{, Stream}Iterator',
          DataTable().Select,
        ],
      unless: { is: QueryDefinition() },
    }
  - { kind: sql, assign: '*.{RowFilter, FilterExpression}' }
  # LINQ takes no text, so this is Dynamic LINQ or a builder of SQL.
  - { kind: sql, call: '*.Where', when: { text: '[=<>]|\.Contains\(|\slike\s' } }
  - { kind: sql, call: 'MySqlHelper.Execute{Dataset, DataRow, NonQuery, Reader, Scalar}{, Async}', argument: 1 }
  - { kind: sql, call: 'SqlHelper.Execute{Dataset, NonQuery, Reader, Scalar}', argument: 2 }
  # Whatever the object is, text that reads as SQL is SQL.
  - kind: sql
    call: '*.{Query, QueryFirst, QueryFirstOrDefault, QuerySingle, QuerySingleOrDefault, QueryMultiple, Execute, ExecuteScalar, ExecuteReader, CreateQuery, Fetch}{, Async}'
    argument: [0, sql]
    when:
      argument: [0, sql]
      text: '\b(select\s[^]*\bfrom|insert\s+into|update\s[^]*\bset|delete\s+from|from\s[^]*\bwhere|(create|drop|alter|truncate)\s+(table|index|view|schema|database|user|role))\b|^\s*(select|with|exec|execute|call|merge)\s'

  - { kind: ldap, call: DirectorySearcher, argument: [0, 1, filter] }
  - { kind: ldap, assign: ['{DirectorySearcher, SearchRequest}().Filter', DirectoryEntry().Path] }
  - { kind: ldap, call: [DirectoryEntry] }
  - { kind: ldap, call: SearchRequest, argument: [0, 1] }
  - { kind: ldap, call: 'LdapConnection().Search{, Async}', argument: [0, 2] }

  # A filter that is written as JSON. Text is never an object here, so it is the query's text that is at risk.
  - kind: nosql
    judgedAs: sql
    call: ['*.{Find, CountDocuments, DeleteOne, DeleteMany}{, Async}', JsonFilterDefinition]
    when: { text: '^\s*\{' }
  - { kind: code, call: [BsonJavaScript, BsonDocument.Parse], when: { text: '[^\x00]' } }

sanitizers:
  - { call: ['*.QuoteIdentifier', MySqlHelper.EscapeString], kinds: [sql] }
  - { call: '*.Ldap{Filter, DistinguishedName}Encode', kinds: [ldap] }
  - { call: ObjectId.Parse }

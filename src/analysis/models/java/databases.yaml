# JDBC, JPA, Hibernate, Spring's templates, jOOQ, Jdbi and LDAP.
aliases:
  java.sql.Connection(): ['{java.sql.DriverManager, javax.sql.DataSource()}.getConnection()']
  java.sql.Statement(): [java.sql.Connection().createStatement()]
  java.sql.PreparedStatement(): ['java.sql.Connection().prepare{Statement, Call}()', java.sql.CallableStatement()]
  org.springframework.jdbc.core.JdbcTemplate():
    - org.springframework.jdbc.core.{JdbcOperations, namedparam.NamedParameterJdbc{Template, Operations}}()
    - org.springframework.jdbc.core.support.JdbcDaoSupport().getJdbcTemplate()
  javax.naming.directory.DirContext(): ['javax.naming.{directory.InitialDirContext, ldap.{, Initial}LdapContext}()']

sinks:
  - kind: sql
    call:
      - '*.{executeQuery, executeUpdate, executeLargeUpdate, prepareStatement, prepareCall}'
      - '*.create{, Native, SQL, Selection, Mutation, NativeMutation}Query'
      - '*.queryFor{Object, List, Map, RowSet, Stream, Int, Long}'
      - java.sql.Statement().{execute, addBatch}
      - org.springframework.jdbc.core.{JdbcTemplate().{execute, query, update, batchUpdate}, PreparedStatementCreatorFactory}
      - org.springframework.{jdbc.core.simple.JdbcClient, r2dbc.core.DatabaseClient}().sql
      - org.springframework.data.jpa.domain.JpaSort.unsafe
      - com.querydsl.core.types.dsl.Expressions.{string, boolean}Template
      - com.baomidou.mybatisplus.core.conditions.{query.{, Lambda}Query, update.{, Lambda}Update}Wrapper().{last, apply, having, exists, setSql}
      - org.hibernate.criterion.Restrictions.sqlRestriction
      - org.jooq.{DSLContext().{fetch, fetchOne, execute, query, resultQuery}, impl.DSL.{sql, field, condition, table}}
      - org.jdbi.v3.core.Handle().{execute, select, createUpdate, createScript}
  # Whatever the object is, text that reads as SQL is SQL.
  - kind: sql
    call: '*.{execute, query, update, batchUpdate, addBatch, sql, select, fetch, find, list, rawQuery, execSQL, createUpdate}'
    when:
      text: '\b(select\s[^]*\bfrom|insert\s+into|update\s[^]*\bset|delete\s+from|where|order\s+by|(create|drop|alter|truncate)\s+table)\b'
  - kind: nosql
    judgedAs: sql
    call:
      - '{org.bson.{, Bson}Document, com.mongodb.BasicDBObject}.parse'
      - org.springframework.data.mongodb.core.query.BasicQuery
    # A whole document from the client is data to store.
    when: { text: '^\s*\{' }
  - { kind: code, call: [com.mongodb.client.model.Filters.where] }
  - {
      kind: code,
      call: ['com.mongodb.BasicDBObject', org.bson.Document, '*.{put, append}'],
      argument: 1,
      when: { is: $where },
    }

  - {
      kind: ldap,
      call:
        [
          'javax.naming.directory.DirContext().search',
          'org.springframework.ldap.core.LdapTemplate().{search, searchForObject, authenticate}',
        ],
      argument: [0, 1],
    }
  - { kind: ldap, call: org.springframework.ldap.filter.HardcodedFilter }
  - { kind: ldap, call: '*.{search, filter}', argument: '*', when: { argument: '*', text: '^\([&|!]?\(?\w+=' } }
  # A name such as `ldap://host/x` loads an object from that host.
  - {
      kind: code,
      call: 'javax.naming.{InitialContext{().lookup, .doLookup}, Context().lookup}',
      when: { text: '^\x00' },
    }

sanitizers:
  - { call: '*.{encodeForSQL, escapeSql, enquoteLiteral, enquoteIdentifier}', kinds: [sql] }
  - call:
      [
        '*.{encodeForLDAP, encodeForDN}',
        'org.springframework.ldap.support.LdapEncoder.*',
        javax.naming.ldap.Rdn.escapeValue,
        com.unboundid.ldap.sdk.Filter.encodeValue,
      ]
    kinds: [ldap]

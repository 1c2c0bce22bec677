# yaml-language-server: $schema=schema/gatehook.schema.json
protect:
  paths: [docs/rules.md, schema] # generated: npx vitest run -u
architecture:
  layers:
    cli: src/cli/**
    frontends: [src/inspect/**, src/mcp/**, src/server/**, src/web/**]
    install: src/install/**
    daemon: src/daemon/**
    engine: src/engine/**
    checks: [src/gates/**, src/guard/**, src/guide/**, src/handlers/**, src/notify/**, src/sandbox/**, src/verify/**]
    team: src/team/**
    shell: src/shell/**
    # A project's library models are written in its policy, so their format lies beside that.
    # So does the scanner, which the policy sets up, and which keeps secrets out of its trust records.
    policy: [src/policy/**, src/secrets/**, 'src/analysis/models/{model,schema}.ts']
    analysis: src/analysis/**
    records: src/audit/**
    agents: src/agents/**
    workspace: src/workspace/**
    state: src/state/**
    core: src/core/**
  order:
    [
      cli,
      frontends,
      install,
      daemon,
      engine,
      checks,
      team,
      shell,
      analysis,
      records,
      policy,
      agents,
      workspace,
      state,
      core,
    ]
  cycles: allow # A front end's files call one another, as the grammar's parts do.
  forbid:
    - { from: [engine, checks, shell], packages: [oxc-parser, web-tree-sitter], reason: Work on the IR. }

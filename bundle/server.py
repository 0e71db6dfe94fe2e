from mcp_fts.__main__ import starting

with starting():
    from mcp_fts.cli.bundle import main

main()

from mcp_fts.cli.bundle import main

main()

from mcp_fts import cli


def main() -> None:
    # On Windows, click would replace a query such as `Miet*` by the names of files that it fits.
    cli.main(prog_name="mcp-fts", windows_expand_args=False)


if __name__ == "__main__":
    main()

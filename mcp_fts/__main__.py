import gc
import os

_OBJECTS_PER_COLLECTION = 20_000  # a search makes thousands, and hardly a cycle


def main() -> None:
    gc.disable()
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # or importing NumPy starts a thread for each core
    from mcp_fts import cli

    gc.freeze()  # what the imports made lives for ever, and need not be walked at the exit
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    gc.enable()
    # On Windows, click would replace a query such as `Miet*` by the names of files that it fits.
    cli.main(prog_name="mcp-fts", windows_expand_args=False)


if __name__ == "__main__":
    main()

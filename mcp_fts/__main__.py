import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager

_OBJECTS_PER_COLLECTION = 20_000  # a search makes thousands, and hardly a cycle


@contextmanager
def starting() -> Iterator[None]:
    """Around a program's imports."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # or importing NumPy starts a thread for each core
    gc.disable()
    yield
    gc.freeze()  # what the imports made lives for ever, and need not be walked at the exit
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    gc.enable()


def main() -> None:
    with starting():
        from mcp_fts import cli
    # On Windows, click would replace a query such as `Miet*` by the names of files that it fits.
    cli.main(prog_name="mcp-fts", windows_expand_args=False)


if __name__ == "__main__":
    main()

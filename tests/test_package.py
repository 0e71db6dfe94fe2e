import subprocess
import sys

import mcp_fts


def test_the_public_api_is_exported():
    assert [getattr(mcp_fts, name).__name__ for name in mcp_fts.__all__] == mcp_fts.__all__


def test_importing_the_package_loads_none_of_it():
    code = "import sys, mcp_fts; print([name for name in sys.modules if name.startswith('mcp_fts.')])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"

import os
import subprocess
import sys
from pathlib import Path

PROGRAM = """
from terminal import jit
jit.watchers.append(lambda module: print("compiling", module))

@jit.kernel
def double(x):
    return 2 * x

print(double(21))
"""


def test_with_nowhere_usual_to_write_a_kernel_is_still_compiled_only_once(tmp_path):
    Path("program.py").write_text(PROGRAM)
    Path("__pycache__").touch()  # a file in a folder's place stops even root
    Path("temporary").mkdir()
    places = {"HOME": "__pycache__", "XDG_CACHE_HOME": "__pycache__", "TMPDIR": "temporary"}
    environment = os.environ | {name: str(tmp_path / place) for name, place in places.items()}
    environment.pop("NUMBA_CACHE_DIR", None)

    def run():
        return subprocess.check_output([sys.executable, "program.py"], env=environment, text=True)

    assert (run(), run()) == ("compiling __main__\n42\n", "42\n")
    [cache] = Path("temporary").iterdir()
    cache.chmod(0o777)
    assert run() == "compiling __main__\n42\n"

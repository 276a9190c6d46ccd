"""The optional build that compiles the engine with mypyc. docs/speed.md says how to ask for it."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

PACKAGE = "arcspeak_server"

# Modules that are not compiled are read for their types alone, so the build needs none of their libraries.
_MYPYC = [sys.executable, "-m", "mypyc", "--follow-imports=silent", "--ignore-missing-imports"]


class CompiledEngine(BuildHookInterface):
    def initialize(self, version, build_data):
        """It works on a copy, so that no compiled module is left to hide an edit of the source."""
        self._scratch = tempfile.TemporaryDirectory()
        place = Path(self._scratch.name)
        package = shutil.copytree(Path(self.root, "server", PACKAGE), place / PACKAGE)
        paths = [path for pattern in self.config["modules"] for path in sorted(package.glob(pattern))]
        modules = [str(path.relative_to(place)) for path in paths if path.name not in self.config["interpreted"]]
        levels = {"MYPYC_OPT_LEVEL": "2", "MYPYC_DEBUG_LEVEL": "0"}
        subprocess.run([*_MYPYC, *modules], cwd=place, env=levels | os.environ, check=True)
        for path in [*place.glob("*.so"), *package.rglob("*.so")]:
            build_data["force_include"][str(path)] = str(path.relative_to(place))
        build_data.update(pure_python=False, infer_tag=True)

    def finalize(self, version, build_data, artifact_path):
        self._scratch.cleanup()

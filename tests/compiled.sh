#!/usr/bin/env bash
# Builds the wheel whose engine is compiled, and runs the engine's tests on it. The C is not optimized, to save time.
set -euo pipefail
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

HATCH_BUILD_HOOKS_ENABLE=1 MYPYC_OPT_LEVEL=0 uv build -q --wheel --python "$(command -v python)" --out-dir "$scratch"
uv pip install -q --no-deps --target "$scratch/site" "$scratch"/*.whl
export PYTHONPATH="$scratch/site"
python -c "from arcspeak_server.atn.parse import chart; assert chart.__file__.endswith('.so'), chart.__file__"
pytest tests/atn tests/meaning/test_graph.py tests/lenient/test_mending.py tests/learners/corpus/test_structure.py \
    tests/service/test_names.py

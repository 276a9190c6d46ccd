#!/usr/bin/env bash
# Installs the committed project outside the checkout, from a built wheel and from a git URL, and uses it there.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
unset ARCSPEAK_SERVER PYTHONPATH VIRTUAL_ENV

try() {
    local place=$1 requirement=$2
    uv venv -q "$place"
    uv pip install -q --python "$place" "$requirement"
    export ARCSPEAK_STORE="$scratch/$place.db"
    "$place/bin/arcspeak" demo >"$place.log"
    test ! -e "$ARCSPEAK_STORE"
    "$place/bin/arcspeak" translate shapes-en shapes-fr "The star is red." | grep -F "L'étoile est rouge."
    "$place/bin/arcspeak" understand synner-en "The boy hit the girl" --as cd | grep -q PROPEL
    echo "Installed from $place, it works."
}

git clone -q "$checkout" source
uv build -q source --out-dir dist
try wheel dist/*.whl
try git "arcspeak @ git+file://$scratch/source"

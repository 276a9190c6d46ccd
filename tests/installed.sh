#!/usr/bin/env bash
# Installs the committed project outside the checkout, from a built wheel and from a git URL, and uses it there.
# The wheel gets the lowest version of each dependency. The two arguments name the oldest and the newest Python.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
oldest=${1:-python3} newest=${2:-python3}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
unset ARCSPEAK_SERVER PYTHONPATH VIRTUAL_ENV

export PYTHONWARNINGS=error::DeprecationWarning

serves() {
    "$1/bin/arcspeak" serve --listen 127.0.0.1:0 --metrics 127.0.0.1:0 2>"$1.serve" &
    until grep -q '"listening"' "$1.serve"; do
        kill -0 $! || { cat "$1.serve"; return 1; }
        sleep 0.1
    done
    kill $!
    wait $!
}

try() {
    local place=$1 python=$2
    shift 2
    uv venv -q --python "$python" "$place"
    uv pip install -q --python "$place" "$@"
    export ARCSPEAK_STORE="$scratch/$place.db"
    "$place/bin/arcspeak" demo >"$place.log"
    test ! -e "$ARCSPEAK_STORE"
    "$place/bin/arcspeak" translate shapes-en shapes-fr "The star is red." | grep -F "L'étoile est rouge."
    "$place/bin/arcspeak" understand synner-en "The boy hit the girl" --as cd | grep -q PROPEL
    serves "$place"
    echo "Installed from $place on $("$place/bin/python" -V), it works."
}

git clone -q "$checkout" source
uv build -q source --out-dir dist
try wheel "$oldest" dist/*.whl --resolution lowest-direct -r source/pyproject.toml --extra postgres --extra web
wheel/bin/python -c "import arcspeak_server.store.postgres, arcspeak_server.web"
wheel/bin/arcspeak show las-en --output drawing.svg
try git "$newest" "arcspeak @ git+file://$scratch/source"

#!/bin/sh
# Makes a virtual environment in the given folder, and installs what these lists pin, once each.
set -eu

folder=${1:?usage: $0 FOLDER LIST...}
shift
[ -x "$folder/bin/pip" ] || "${PYTHON:-python3}" -m venv "$folder"
for list in "$@"; do
    installed=$folder/$(basename "$list")
    cmp -s "$list" "$installed" && continue
    echo "Installing the packages of $list into $folder" >&2
    "$folder/bin/pip" install --quiet --no-deps --no-compile --requirement "$list"
    cp "$list" "$installed"
done

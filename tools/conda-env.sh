#!/bin/sh
# Installs packages from conda-forge into a new folder. CONDA_SUBDIR may name another system.
set -eu

folder=${1:?usage: $0 FOLDER PACKAGE...}
shift
for tool in micromamba mamba conda; do
    command -v "$tool" >/dev/null || continue
    echo "Installing from conda-forge with $tool into $folder: $*" >&2
    mkdir -p "$(dirname "$folder")"
    folder=$(cd "$(dirname "$folder")" && pwd)/$(basename "$folder")
    if [ -e "$folder" ]; then
        echo "$folder is there already. Remove it to have it made anew." >&2
        exit 1
    fi
    trap 'rm -rf "$folder"' EXIT
    trap 'exit 1' HUP INT TERM
    "$tool" create --yes --quiet --prefix "$folder" --override-channels -c conda-forge "$@" >&2
    trap - EXIT
    exit 0
done
echo "Installing $* takes micromamba, mamba or conda, and none is on the PATH." >&2
exit 1

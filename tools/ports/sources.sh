#!/bin/sh
# Unpacks Debian's source of a library, with Debian's patches, as FOLDER/NAME.
set -eu

folder=${1:?usage: $0 FOLDER NAME}
name=${2:?usage: $0 FOLDER NAME}
suite=${DEBIAN_SUITE:-bookworm}
key=/usr/share/keyrings/debian-archive-keyring.gpg

[ ! -d "$folder/$name" ] || exit 0
if ! command -v apt-get >/dev/null || ! command -v dpkg-source >/dev/null || [ ! -f $key ]; then
    echo "Fetching $name takes apt-get, dpkg-dev and debian-archive-keyring. Install them," \
        "or unpack its source as $folder/$name yourself." >&2
    exit 1
fi

# apt keeps its lists here, so the system's stay as they are and root is not needed.
mkdir -p "$folder/apt/lists/partial"
cd "$folder/apt"
exec 9>lock
flock 9

apt_get() {
    apt-get -qq -o Dir::Etc::SourceList="$PWD/sources.list" -o Dir::Etc::SourceParts=- \
        -o Dir::State::Lists="$PWD/lists" -o Dir::Cache="$PWD" \
        -o APT::Sandbox::User="$(id -un)" "$@" >&2
}

if [ ! -f updated ]; then
    echo "deb-src [signed-by=$key] http://deb.debian.org/debian $suite main" >sources.list
    apt_get update --error-on=any
    touch updated
fi
apt_get source --download-only "$name"
rm -rf unpacked
dpkg-source -q --no-check --no-copy -x "$name"_*.dsc unpacked >&2
mv unpacked "../$name"

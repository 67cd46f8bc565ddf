#!/bin/sh
# Prints sayso.pc: pkg-config-file.sh PREFIX LIBDIR VERSION 'LIBRARY...'
set -eu

escaped() {
    printf '%s\n' "$1" | sed 's/[ #"\\]/\\&/g'
}

case $2 in
"$1"/*) libdir="\${prefix}/$(escaped "${2#"$1"/}")" ;;
*) libdir=$(escaped "$2") ;;
esac

# The other libraries are private Libs, not Requires: linking to the shared library then needs
# none of their development packages.
# shellcheck disable=SC2086 # one word for each library
others=$(${PKG_CONFIG:-pkg-config} --libs $4)

cat <<END
prefix=$(escaped "$1")
libdir=$libdir
includedir=\${prefix}/include

Name: sayso
Description: Text normalization for speech and NLP
Version: $3
Cflags: -I\${includedir}
Libs: -L\${libdir} -lsayso
Libs.private: $others -lbz2 -lm -pthread
END

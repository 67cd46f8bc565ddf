#!/bin/sh
# Prints the C source that embeds packs: embed-packs.sh ARRAY TAG.SUFFIX...
set -eu

array=$1
shift

echo '#include "core/pack/pack.h"'
echo '#include "toolkit/io/embed.h"'
n=0
for pack; do
    n=$((n + 1))
    printf 'EMBED(%s%d, "%s");\n' "$array" "$n" "$pack"
done
echo "const pack_builtin ${array}[] = {"
n=0
for pack; do
    n=$((n + 1))
    printf '    {"%s", %s%d},\n' "$(basename "${pack%.*}")" "$array" "$n"
done | LC_ALL=C sort
echo '    {NULL, NULL}};'

#!/bin/sh
# Prints the C source that embeds packs: embed-packs.sh ARRAY TAG.SUFFIX...
set -eu

array=$1
shift

echo '#include "core/pack/pack.h"'
n=0
for pack; do
    n=$((n + 1))
    printf '__asm__(".pushsection .rodata\\n.balign 64\\n%s%d:\\n.incbin \\"%s\\"\\n.popsection");\n' \
        "$array" "$n" "$pack"
    printf 'extern const char %s%d[] __attribute__((visibility("hidden")));\n' "$array" "$n"
done
echo "const pack_builtin ${array}[] = {"
n=0
for pack; do
    n=$((n + 1))
    printf '    {"%s", %s%d},\n' "$(basename "${pack%.*}")" "$array" "$n"
done | LC_ALL=C sort
echo '    {NULL, NULL}};'

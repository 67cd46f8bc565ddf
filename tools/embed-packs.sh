#!/bin/sh
# Prints the C source that embeds the packs named as arguments, each called TAG.pack.
set -eu

echo '#include "engine/pack.h"'
n=0
for pack; do
    n=$((n + 1))
    printf '__asm__(".pushsection .rodata\\n.balign 64\\npack%d:\\n.incbin \\"%s\\"\\n.popsection");\n' \
        "$n" "$pack"
    printf 'extern const char pack%d[] __attribute__((visibility("hidden")));\n' "$n"
done
echo 'const pack_builtin pack_builtins[] = {'
n=0
for pack; do
    n=$((n + 1))
    printf '    {"%s", pack%d},\n' "$(basename "$pack" .pack)" "$n"
done | LC_ALL=C sort
echo '    {NULL, NULL}};'

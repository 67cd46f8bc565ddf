#!/bin/sh
# Installs the Debian packages that building or testing needs. Elsewhere it names what is missing.
# With --check it only names what is missing.
set -eu

only_checks=
if [ "${1:-}" = --check ]; then
    only_checks=yes
    shift
fi

build="build-essential pkg-config libicu-dev libpcre2-dev libutf8proc-dev libfst-dev"
build="$build zlib1g-dev libzstd-dev libexpat1-dev libxxhash-dev"
build="$build liblzma-dev libbz2-dev"
wheel="python3 python3-dev patchelf"
tests="libcmocka-dev libfst-tools espeak-ng"
further="clang-format clang-tidy shellcheck flake8 mypy clang libclang-rt-dev"
further="$further groff-base zsh python3-venv git"
browser="chromium fonts-noto-core"
further="$further $browser sctk ffmpeg cmark-gfm python3-srt python3-webvtt"
ports="python3 dpkg-dev debian-archive-keyring"
js="$ports nodejs npm"
wheels="$ports patchelf llvm"
case "${1:-}" in
build) wanted=$build ;;
wheel) wanted="$build $wheel" ;;
js) wanted="$build $js" ;;
test-js) wanted="$build $js $browser" ;;
wheels) wanted="$build $wheels" ;;
test-wheels) wanted="$build $wheels python3-venv libcmocka-dev qemu-user wine wine64" ;;
test) wanted="$build python3 python3-dev $tests" ;;
test-all) wanted="$build $wheel $tests $further" ;;
*)
    echo "usage: $0 [--check] build|wheel|wheels|js|test|test-js|test-wheels|test-all" >&2
    exit 2
    ;;
esac

has() {
    command -v "$1" >/dev/null
}

# Looks for what a package provides, so that a copy from elsewhere will do.
is_present() {
    case $1 in
    build-essential)
        # shellcheck disable=SC2086 # both variables may hold several words
        has make && ${CC:-cc} --version >/dev/null && ${CXX:-c++} --version >/dev/null
        ;;
    libicu-dev) pkg-config --exists icu-uc icu-i18n ;;
    libpcre2-dev) pkg-config --exists libpcre2-8 ;;
    libutf8proc-dev) pkg-config --exists libutf8proc ;;
    zlib1g-dev) pkg-config --exists zlib ;;
    libzstd-dev) pkg-config --exists libzstd ;;
    liblzma-dev) pkg-config --exists liblzma ;;
    libbz2-dev)
        # shellcheck disable=SC2086 # both variables may hold several words
        echo '#include <bzlib.h>' | ${CC:-cc} ${CPPFLAGS:-} -E - >/dev/null
        ;;
    libexpat1-dev) pkg-config --exists expat ;;
    libxxhash-dev) pkg-config --exists libxxhash ;;
    libcmocka-dev) pkg-config --exists cmocka ;;
    libfst-dev)
        # shellcheck disable=SC2086 # both variables may hold several words
        printf '#if !__has_include(<fst/fst.h>)\n#error\n#endif\n' |
            ${CXX:-c++} ${CPPFLAGS:-} -E -x c++ - >/dev/null
        ;;
    python3) has "${PYTHON:-python3}" ;;
    python3-dev)
        "${PYTHON:-python3}" -c 'import sysconfig as s; open(s.get_path("include") + "/Python.h")'
        ;;
    python3-venv) "${PYTHON:-python3}" -c 'import ensurepip' ;;
    libclang-rt-dev) ls "$(clang -print-resource-dir)"/lib/*/libclang_rt.fuzzer* >/dev/null ;;
    python3-srt | python3-webvtt) /usr/bin/python3 -c "import ${1#python3-}" ;;
    fonts-noto-core) fc-list "Noto Sans Arabic" | grep -q . ;;
    nodejs) has node ;;
    llvm) [ -x "$(llvm-config --bindir)/llvm-install-name-tool" ] ;;
    qemu-user) has qemu-aarch64 ;;
    wine64) [ -x /usr/lib/wine/wine64 ] || { has wine && ! has apt-get; } ;;
    dpkg-dev) has dpkg-source || ! has apt-get ;;
    debian-archive-keyring) [ -f /usr/share/keyrings/debian-archive-keyring.gpg ] || ! has apt-get ;;
    groff-base) has groff ;;
    libfst-tools) has farinfo ;;
    *) has "$1" ;;
    esac 2>/dev/null
}

missing=
for package in $wanted; do
    is_present "$package" || missing="$missing $package"
done
[ -n "$missing" ] || exit 0

if ! has apt-get || ! has dpkg; then
    echo "Please install your system's equivalents of these Debian packages:$missing" >&2
    exit 1
fi
if [ -n "$only_checks" ]; then
    echo "Please install the packages that the build needs: sudo apt-get install$missing" >&2
    exit 1
fi
sudo=
if [ "$(id -u)" != 0 ]; then
    if ! has sudo; then
        echo "Please run this as root: apt-get install$missing" >&2
        exit 1
    fi
    sudo=sudo
fi

apt_get() {
    $sudo env DEBIAN_FRONTEND=noninteractive apt-get -q -o DPkg::Lock::Timeout=300 "$@" >&2
}

install_missing() {
    # shellcheck disable=SC2086 # one word for each package
    apt_get install -y --no-install-recommends $missing
}

echo "Installing missing Debian packages${sudo:+ with sudo}:$missing" >&2
if ! install_missing; then
    echo "Updating the package lists, and trying again" >&2
    apt_get update
    install_missing
fi

#!/bin/sh
# Usage: packages.sh check|install GROUP...
# Finds the system packages that are missing, and names them or installs them with apt.
set -eu

unpacked=$(dirname "$0")/../build/unpacked

# The group, the Debian and Ubuntu package, and how to tell on any system that it is there.
needs() {
    cat <<EOF
build   gcc                   program ${CC:-cc}
build   libc6-dev             header  stdio.h
build   pkg-config            program pkg-config
build   libcurl4-openssl-dev  library libcurl
build   libevent-dev          library libevent_openssl
build   libjansson-dev        library jansson
build   libncurses-dev        library ncursesw
build   libsqlite3-dev        library sqlite3
build   libssl-dev            library openssl
build   libyaml-dev           library yaml-0.1
build   uthash-dev            header  uthash.h
test    libcmocka-dev         library cmocka
image   umoci                 program umoci
deb     dpkg-dev              program dpkg-shlibdeps
cluster bubblewrap            program bwrap
cluster dpkg-dev              program dpkg-shlibdeps
cluster umoci                 program umoci
cluster iproute2              program ip
cluster curl                  program curl
cluster chromium              program chromium
cluster fish                  program fish
cluster man-db                program man
cluster tmux                  program tmux
cluster zsh                   program zsh
fuzz    clang                 program clang
fuzz    libclang-rt-dev       runtime fuzzer
lint    clang-format          program clang-format
lint    clang-tidy            program clang-tidy
lint    shellcheck            program shellcheck
EOF
}

# Installing Prometheus would start a service on every address, so its packages are only unpacked.
# Each is named for its program. Where promtool has no package, it comes with prometheus.
needs_unpacked() {
    case " $* " in
    *" cluster "*) echo prometheus promtool ;;
    esac
}

is_present() {
    # CC and CPPFLAGS may each hold several words.
    # shellcheck disable=SC2086
    case $1 in
    program) command -v "$2" ;;
    library) pkg-config --exists "$2" ;;
    header) echo "#include <$2>" | ${CC:-cc} ${CPPFLAGS:-} -E - ;;
    runtime) ls "$(clang -print-runtime-dir)/libclang_rt.$2"* ;;
    esac >/dev/null 2>&1
}

find_missing() {
    needs | while read -r group package kind name _; do
        case " $* " in
        *" $group "*) is_present "$kind" "$name" || printf ' %s' "$package" ;;
        esac
    done
}

as_root() {
    if [ "$(id -u)" -eq 0 ]; then "$@"; else sudo "$@"; fi
}

can_install() {
    is_present program apt-get && { [ "$(id -u)" -eq 0 ] || is_present program sudo; }
}

unpack() {
    echo "Unpacking $1 into build/unpacked"
    mkdir -p "$unpacked"
    (
        cd "$unpacked"
        apt-get download -qq "$1" || { as_root apt-get update -qq && apt-get download -qq "$1"; }
        dpkg-deb --extract "$1"_*.deb .
        rm -f "$1"_*.deb
    )
}

action=${1:?usage: packages.sh check|install GROUP...}
shift
for program in $(needs_unpacked "$@"); do
    if is_present program "$program" || [ -x "$unpacked/usr/bin/$program" ]; then
        continue
    elif [ "$action" = install ] && is_present program apt-get; then
        unpack "$program"
    else
        echo "The tests need $program on the PATH." >&2
        exit 1
    fi
done

missing=$(find_missing "$@")
[ -n "$missing" ] || exit 0

if [ "$action" != install ] || ! can_install; then
    echo "Some packages are missing. On Debian or Ubuntu, run this as root:" >&2
    echo "  apt-get install$missing" >&2
    exit 1
fi

echo "Installing with apt:$missing"
as_root apt-get update -qq
# shellcheck disable=SC2086
as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing

#!/bin/sh
# Usage: image-root.sh BUILD ROOT
# Fills the new folder ROOT with the image's files: both programs, the libraries that they load, and
# for each library its licence and the package record that vulnerability scanners look for.
set -eu
umask 022

build=${1:?usage: image-root.sh BUILD ROOT}
root=${2:?usage: image-root.sh BUILD ROOT}

die() {
    echo "$*" >&2
    exit 1
}

# dpkg knows a file under /lib or under /usr/lib, though one links to the other.
package_of() {
    file=$(realpath "$1")
    dpkg-query --search "$file" "${file#/usr}" 2>/dev/null | sed -n '/^diversion/!s/: .*//p' |
        grep -m 1 . || die "No Debian package holds $1, so its licence is not known."
}

add_library() {
    install -D -m 755 "$1" "$root$1"
    package=$(package_of "$1")
    name=${package%:*}
    install -D -m 644 "/usr/share/doc/$name/copyright" "$root/usr/share/doc/$name/copyright"
    dpkg-query --status "$package" >"$root/var/lib/dpkg/status.d/$name"
}

mkdir "$root"
mkdir -p "$root/etc" "$root/usr/bin" "$root/var/lib/muster" "$root/var/lib/dpkg/status.d"
install -s -m 755 "$build/musterd" "$build/muster" "$root/usr/bin"
install -D -m 644 LICENSE "$root/usr/share/doc/muster/copyright"

loaded=$(ldd "$build/musterd" "$build/muster")
! echo "$loaded" | grep 'not found' >&2 || die "A library is missing."
for library in $(echo "$loaded" | sed -n 's|.*[[:space:]]\(/[^ ]*\) (0x.*|\1|p' | sort -u); do
    add_library "$library"
done

# The copyright files refer to these.
cp -R /usr/share/common-licenses "$root/usr/share"
install -m 644 /etc/os-release "$root/etc"
echo 'muster:x:65532:65532:Muster:/var/lib/muster:/nonexistent' >"$root/etc/passwd"
echo 'muster:x:65532:' >"$root/etc/group"

#!/bin/sh
# Usage: deb.sh TREE VERSION PACKAGE
# Makes a Debian package of TREE, which `make install PREFIX=/usr` has filled, and which it changes.
set -eu
umask 022

[ $# -eq 3 ] || { echo "usage: deb.sh TREE VERSION PACKAGE" >&2 && exit 2; }
tree=$(realpath "$1")
version=$2
maintainer="${DEBFULLNAME:-The Muster authors} <${DEBEMAIL:-packages@muster.invalid}>"
share=$tree/usr/share

follow_debian_policy() {
    strip --remove-section=.comment --remove-section=.note "$tree/usr/bin/muster" \
        "$tree/usr/bin/musterd"
    gzip -9n "$share"/man/man*/*
    for name in kubectl-muster kubectl_complete-muster; do
        ln -s muster.1.gz "$share/man/man1/$name.1.gz"
    done
    mv "$share/zsh/site-functions" "$share/zsh/vendor-completions"
    rm "$share/doc/muster/LICENSE"
    install -m 644 packaging/copyright "$share/doc/muster"
    printf 'muster (%s) unstable; urgency=medium\n\n  * Build of Muster %s.\n\n -- %s  %s\n' \
        "$version" "$version" "$maintainer" "$(date -R --date="@${SOURCE_DATE_EPOCH:-$(date +%s)}")" |
        gzip -9n >"$share/doc/muster/changelog.gz"
}

# dpkg-shlibdeps insists on a source package's layout.
dependencies() (
    cd "$tree"
    mkdir debian
    touch debian/control
    dpkg-shlibdeps -O "$tree/usr/bin/muster" "$tree/usr/bin/musterd"
    rm -r debian
)

follow_debian_policy
mkdir "$tree/DEBIAN"
depends=$(dependencies)
cat - packaging/control >"$tree/DEBIAN/control" <<END
Package: muster
Version: $version
Architecture: $(dpkg --print-architecture)
Maintainer: $maintainer
Installed-Size: $(du -sk --apparent-size "$tree/usr" | cut -f 1)
Depends: ${depends#shlibs:Depends=}
END
(cd "$tree" && find usr -type f -print0 | sort -z | xargs -0 md5sum >DEBIAN/md5sums)
chmod -R u=rwX,go=rX "$tree"
dpkg-deb --root-owner-group -Zxz -z1 --build "$tree" "$3" >/dev/null

#!/bin/sh
# Usage: kube-binaries.sh [helm]
# Prints the folder that holds etcd and the Kubernetes programs, or Helm, and fetches them first if
# need be. docs/testing.md lists the settings.
set -eu

version=${KUBE_VERSION:-1.34.3}
etcd_version=${ETCD_VERSION:-3.5.21}
helm_version=${HELM_VERSION:-4.2.0}
kube_url=${KUBE_RELEASE_URL:-https://dl.k8s.io/release}
etcd_url=${ETCD_RELEASE_URL:-https://github.com/etcd-io/etcd/releases/download}
helm_url=${HELM_RELEASE_URL:-https://get.helm.sh}
kube_programs="kube-apiserver kube-controller-manager kube-scheduler kubectl"

die() {
    echo "$*" >&2
    exit 1
}

require_programs_in() {
    for program in $programs; do
        [ -x "$1/$program" ] || die "$1 has no $program."
    done
}

find_conda() {
    command -v micromamba || command -v mamba || command -v conda
}

install_from_conda() {
    conda=$(find_conda) || die "None of micromamba, mamba and conda is installed."
    echo "Installing $conda_packages from conda-forge into $prefix"
    # shellcheck disable=SC2086
    "$conda" create --yes --quiet --prefix "$prefix" --override-channels -c conda-forge \
        $conda_packages ||
        die "$conda failed. KUBE_SOURCE=releases takes the programs from their makers instead."
}

download() {
    curl --fail --silent --show-error --location --retry 2 "$1" || die "Cannot download $1"
}

# Usage: download_verified URL SHA256 FILE
download_verified() {
    download "$1" >"$3"
    [ "$(sha256sum <"$3" | cut -d ' ' -f 1)" = "$2" ] || die "Wrong checksum for $1"
}

download_kubernetes() {
    echo "Downloading Kubernetes $version from $kube_url and etcd $etcd_version from $etcd_url"
    echo "into $prefix"
    for program in $kube_programs; do
        url=$kube_url/v$version/bin/linux/$arch/$program
        sum=$(download "$url.sha256")
        download_verified "$url" "${sum%% *}" "$prefix/bin/$program"
        chmod +x "$prefix/bin/$program"
    done

    release=etcd-v$etcd_version-linux-$arch
    sums=$(download "$etcd_url/v$etcd_version/SHA256SUMS")
    sum=$(echo "$sums" | awk -v file="$release.tar.gz" '$2 == file { print $1 }')
    download_verified "$etcd_url/v$etcd_version/$release.tar.gz" "$sum" "$prefix/etcd.tar.gz"
    tar -xzf "$prefix/etcd.tar.gz" -C "$prefix/bin" --no-same-owner --strip-components=1 \
        "$release/etcd"
    rm "$prefix/etcd.tar.gz"
}

download_helm() {
    echo "Downloading Helm $version from $helm_url into $prefix"
    url=$helm_url/helm-v$version-linux-$arch.tar.gz
    sum=$(download "$url.sha256sum")
    download_verified "$url" "${sum%% *}" "$prefix/helm.tar.gz"
    tar -xzf "$prefix/helm.tar.gz" -C "$prefix/bin" --no-same-owner --strip-components=1 \
        "linux-$arch/helm"
    rm "$prefix/helm.tar.gz"
}

install_from_releases() {
    case $(uname -m) in
    x86_64) arch=amd64 ;;
    aarch64) arch=arm64 ;;
    *) arch=$(uname -m) ;;
    esac
    mkdir -p "$prefix/bin"
    if [ "$tool" = helm ]; then download_helm; else download_kubernetes; fi
}

install_programs() {
    rm -rf "$prefix"
    trap 'rm -rf "$prefix"' EXIT
    trap 'exit 1' INT TERM
    case ${KUBE_SOURCE:-$(find_conda >/dev/null && echo conda || echo releases)} in
    conda) install_from_conda ;;
    releases) install_from_releases ;;
    *) die "KUBE_SOURCE must be conda or releases." ;;
    esac
    require_programs_in "$prefix/bin"
    touch "$prefix/complete"
    trap - EXIT
}

tool=${1:-kubernetes}
case $tool in
kubernetes)
    case $version in
    1.34) version=1.34.3 ;;
    1.30) version=1.30.3 ;;
    esac
    given_folder=${KUBE_BIN:-}
    version_setting=KUBE_VERSION
    programs="etcd $kube_programs"
    conda_packages="kubernetes-server=$version kubernetes-client=$version etcd"
    ;;
helm)
    version=$helm_version
    given_folder=${HELM_BIN_DIR:-}
    version_setting=HELM_VERSION
    programs=helm
    conda_packages=kubernetes-helm=$version
    ;;
*) die "usage: kube-binaries.sh [helm]" ;;
esac

if [ -n "$given_folder" ]; then
    require_programs_in "$given_folder"
    realpath "$given_folder"
    exit
fi

echo "$version" | grep -Eqx '[0-9]+\.[0-9]+\.[0-9]+' ||
    die "$version_setting must look like 1.2.3, not \"$version\"."

cache=${XDG_CACHE_HOME:-$HOME/.cache}/muster
prefix=$cache/$tool-$version
mkdir -p "$cache"
# Two checkouts may be setting up at once.
exec 9>"$prefix.lock"
flock 9
[ -e "$prefix/complete" ] || install_programs >&2
echo "$prefix/bin"

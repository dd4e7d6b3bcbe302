#!/bin/sh
# Usage: image.sh BUILD NAME:TAG ARCHIVE
# Writes the image as an OCI archive, with no container engine, root or registry. Its files and its
# settings are those of the Containerfile's last stage.
set -eu

[ $# -eq 3 ] || { echo "usage: image.sh BUILD NAME:TAG ARCHIVE" >&2 && exit 2; }
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 1' INT TERM
image=$work/layout:$2
archive=$3
# The same programs and libraries make the same archive.
time=@${SOURCE_DATE_EPOCH:-0}
created=$(date --utc --date="$time" +%FT%TZ)

# Prints one flag of `umoci config` a line.
settings() {
    sed '1,/^FROM scratch$/d' deploy/image/Containerfile | while read -r instruction value; do
        case $instruction in
        '' | '#' | COPY) ;;
        CMD) echo "$value" | tr -d '[]" ' | tr , '\n' | sed 's/^/--config.cmd=/' ;;
        ENV) echo "--config.env=$value" ;;
        EXPOSE) echo "--config.exposedports=$value" ;;
        LABEL) echo "--config.label=$value" ;;
        USER) echo "--config.user=$value" ;;
        *) echo "$0 does not know the Containerfile's $instruction." >&2 && exit 1 ;;
        esac
    done
}

settings >"$work/settings"
scripts/image-root.sh "$1" "$work/root"
pack() {
    tar --create --sort=name --mtime="$time" --owner=0 --group=0 --numeric-owner "$@"
}
pack --file="$work/layer.tar" --directory="$work/root" .

umoci init --layout "$work/layout"
umoci new --image "$image"
umoci raw add-layer --image "$image" --history.created="$created" "$work/layer.tar"
xargs -d '\n' umoci config --image "$image" --no-history --created="$created" <"$work/settings"
umoci gc --layout "$work/layout"
pack --file="$archive" --mode=a+rX --directory="$work/layout" oci-layout index.json blobs

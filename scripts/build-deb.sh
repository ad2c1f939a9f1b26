#!/bin/sh
# Packs the release build in the named target folder as a .deb, in that folder's package/.
set -eu
umask 022

target=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
root=$work/debian/sage-desktop

FINAL_PREFIX=/usr ZSH_FOLDER=share/zsh/vendor-completions scripts/install-files.sh "$target" "$root/usr"
mkdir -p "$root/DEBIAN" "$target/package"

# dpkg-shlibdeps works only beside a source package's control file.
touch "$work/debian/control"
depends=$(cd "$work" && dpkg-shlibdeps --warnings=0 -O "$root"/usr/bin/* "$root"/usr/lib/SAGE/*)
version=$("$root/usr/bin/sage-cli" --version)

cat >"$root/DEBIAN/control" <<CONTROL
Package: sage-desktop
Version: ${version#* }
Architecture: $(dpkg --print-architecture)
Maintainer: ${MAINTAINER:-SAGE maintainers}
Installed-Size: $(du -sk "$root/usr" | cut -f1)
Depends: ${depends#*=}
Recommends: ca-certificates
Suggests: gnome-keyring
Section: science
Priority: optional
Description: Verified answers to plain-English questions about clinical trial data
 SAGE opens a trial's CDISC data and answers a reviewer's questions, each with
 its confidence, methodology and SQL. This package holds the desktop app and
 sage-cli.
CONTROL

dpkg-deb --root-owner-group -Zzstd -z9 --build "$root" "$target/package"

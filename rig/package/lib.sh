# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What the scripts that make Debian packages share. Sets DEBS, where they go, and PACKAGE_VERSION.

DEBS=${OUT:-$ROOT/debs}
DEBS=$(realpath -m "${DEBS/#\~\//$HOME/}")
# The version has to rise, so that a later build is an upgrade.
export PACKAGE_VERSION=${PACKAGE_VERSION:-1.0+$(date -u +%Y%m%d%H%M)}
export DEBFULLNAME=${DEBFULLNAME:-fgraph} DEBEMAIL=${DEBEMAIL:-fgraph@invalid}
umask 022

# libraries_of PROGRAM...: the packages that those link to, as a Depends field lists them
libraries_of() (
	mkdir -p "$SCRATCH/debian" && cd "$SCRATCH" || return
	echo 'Source: fgraph' >debian/control
	dpkg-shlibdeps -O "$@" | cut -d = -f 2-
)

# pack DIR NAME ARCHITECTURE DEPENDS SUMMARY DESCRIPTION
pack() {
	install -d -m 755 "$1/DEBIAN" && mkdir -p "$DEBS"
	cat >"$1/DEBIAN/control" <<-END
		Package: $2
		Version: $PACKAGE_VERSION
		Architecture: $3
		Maintainer: $DEBFULLNAME <$DEBEMAIL>
		Depends: $4
		Section: devel
		Priority: optional
		Description: $5
		 $6
	END
	dpkg-deb --root-owner-group --build "$1" "$DEBS" >/dev/null
}

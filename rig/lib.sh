# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Sourced by every script of the rig: places, messages and Debian packages.

set -euo pipefail
shopt -s inherit_errexit
export LC_ALL=C

# Variables given to our make (ARCH=, O=) must not reach the kernel's.
unset MAKEFLAGS MFLAGS MAKELEVEL MAKEOVERRIDES

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
CACHE=$(realpath -m "${FGRAPH_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/fgraph}")

say() {
	echo "fgraph: $*" >&2
}

die() {
	say "$@"
	exit 1
}

as_root() {
	if [ "$(id -u)" = 0 ]; then
		"$@"
	elif command -v sudo >/dev/null; then
		sudo "$@"
	else
		die "'$*' needs root, and there is no sudo"
	fi
}

# need PACKAGE...: install those that are missing.
need() {
	local package missing=()

	command -v dpkg-query >/dev/null ||
		die "this command needs Debian 12; only 'make apply' works elsewhere"
	for package; do
		[ "$(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] ||
			missing+=("$package")
	done
	[ ${#missing[@]} -gt 0 ] || return 0

	say "installing ${missing[*]}"
	(
		# "apt-get update" fails rather than wait for another.
		lock apt
		as_root apt-get -qq update >&2
		as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=600 \
			install --no-install-recommends "${missing[@]}" >/dev/null
	)
}

# lock NAME: wait for NAME, then hold it until this shell or subshell ends.
lock() {
	local fd

	mkdir -p "$CACHE/locks"
	exec {fd}>"$CACHE/locks/$1"
	flock -n "$fd" || {
		say "waiting for another run to finish with '$1'"
		flock "$fd"
	}
}

# Sets SCRATCH to a directory that goes when the script ends.
make_scratch() {
	SCRATCH=$(mktemp -d)
	trap 'rm -rf "$SCRATCH"' EXIT
}

# The patches' names, in order.
patch_names() {
	sed -e 's/#.*//' -e '/^[[:space:]]*$/d' "$ROOT/patches/series"
}

# The files that are wholly ours, by their kernel paths.
our_files() {
	local dir

	for dir in Documentation arch include kernel samples scripts tools; do
		[ ! -d "$ROOT/$dir" ] || (cd "$ROOT" && find "$dir" -type f ! -name '*~' ! -name '.*' \
			! -name '*.o' ! -path tools/tracing/fgraph/fgraph)
	done | sort
}

# The stock files that the patches change.
patched_files() {
	local name

	for name in $(patch_names); do
		sed -n 's|^diff --git a/\([^ ]*\) .*|\1|p' "$ROOT/patches/$name"
	done | sort -u
}

# stage STOCK OUT: every file that we add or change, as it will be, into OUT.
# Fails if a patch does not fit. Writes nothing to STOCK.
stage() {
	local stock=$1 out=$2 file name log

	mkdir -p "$out"
	for file in $(patched_files); do
		[ -f "$stock/$file" ] || die "$stock has no $file"
		(cd "$stock" && cp --parents "$file" "$out")
	done
	for name in $(patch_names); do
		grep -q '^diff --git' "$ROOT/patches/$name" || continue
		log=$(patch -d "$out" -p1 -F0 -N -f -s -r - --no-backup-if-mismatch \
			-i "$ROOT/patches/$name" 2>&1) ||
			die "patches/$name does not fit $stock: $log"
	done
	our_files | (cd "$ROOT" && xargs -r cp --parents -t "$out")
}

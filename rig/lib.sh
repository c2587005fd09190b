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

# shellcheck disable=SC2034 # for those who source this
COMMAND_LIBRARIES=(libtracefs-dev libtraceevent-dev libbpf-dev libdw-dev libzstd-dev zlib1g-dev)

say() {
	echo "fgraph: $*" >&2
}

die() {
	say "$@"
	exit 1
}

# The long-term series that the patches are for. The first is the default.
BASES=(6.1 6.12)

# base_of_tree DIR: the series that an unpacked Linux belongs to.
base_of_tree() {
	awk '$1 ~ /^(VERSION|PATCHLEVEL)$/ && $2 == "=" { v = v s $3; s = "." } END { print v }' "$1/Makefile"
}

# select_base SERIES: sets BASE, PATCHES to the folder that has its queue, and BASE_SUFFIX to what
# tells its names from the default base's.
select_base() {
	export BASE=${1%.y}
	[[ " ${BASES[*]} " == *" $BASE "* ]] || die "there are no patches for BASE='$1'; choose from ${BASES[*]}"
	BASE_SUFFIX=
	[ "$BASE" = "${BASES[0]}" ] || BASE_SUFFIX=-$BASE
	PATCHES=$ROOT/patches${BASE_SUFFIX:+/$BASE}
}

other_base() {
	printf '%s\n' "${BASES[@]}" | grep -m 1 -vxF "$BASE"
}

# select_base_of_tree DIR: sets TREE too.
select_base_of_tree() {
	local version

	# make hands on the tilde of LINUX=~/linux as it is.
	TREE=${1/#\~\//$HOME/}
	[[ -f $TREE/Makefile && -d $TREE/kernel/trace ]] || die "$TREE is not a Linux source tree"
	version=$(base_of_tree "$TREE")
	[[ " ${BASES[*]} " == *" $version "* ]] ||
		die "$TREE is Linux ${version:-of no known version}; these patches are for ${BASES[*]/%/.y}"
	[ ! -e "$TREE/include/linux/fgraph.h" ] || die "$TREE is already patched"
	select_base "$version"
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
		die "this command needs Debian; only 'make apply' works elsewhere"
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
	sed -e 's/#.*//' -e '/^[[:space:]]*$/d' "$PATCHES/series"
}

# patch_file NAME: a base has a file of its own only where the default base's does not do.
patch_file() {
	if [ -f "$PATCHES/$1" ]; then echo "$PATCHES/$1"; else echo "$ROOT/patches/$1"; fi
}

patch_files() {
	local name

	for name in $(patch_names); do
		patch_file "$name"
	done
}

# The files that are wholly ours, by their kernel paths, less those that the base does without.
our_files() {
	local dir

	for dir in Documentation arch include kernel samples scripts tools; do
		[ ! -d "$ROOT/$dir" ] || (cd "$ROOT" && find "$dir" -type f ! -name '*~' ! -name '.*' \
			! -name '*.o' ! -path tools/tracing/fgraph/fgraph)
	done | sort | grep -vxFf <(sed -n 's/^# Without: //p' "$PATCHES/series")
}

# The stock files that the patches change.
patched_files() {
	patch_files | xargs -d '\n' sed -n 's|^diff --git a/\([^ ]*\) .*|\1|p' | sort -u
}

# unreviewed_files STOCK: the files that we replace and that may hold a stable fix that ours lack.
unreviewed_files() {
	local file

	for file in $(our_files); do
		[ ! -e "$1/$file" ] || grep -qF "$(cd "$1" && sha256sum "$file")  #" "$ROOT/patches/replaced" ||
			echo "$file"
	done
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
		file=$(patch_file "$name")
		grep -q '^diff --git' "$file" || continue
		log=$(patch -d "$out" -p1 -F0 -N -f -s -r - --no-backup-if-mismatch -i "$file" 2>&1) ||
			die "${file#"$ROOT"/} does not fit $stock: $log"
	done
	our_files | (cd "$ROOT" && xargs -r cp --parents -t "$out")
}

# A version in SOURCE says which base it is of.
[[ -n ${BASE:-} || ! ${SOURCE:-} =~ ^[0-9]+\.[0-9]+ ]] || BASE=${BASH_REMATCH[0]}
select_base "${BASE:-${BASES[0]}}"

# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Sourced by every script of the rig: places, messages and Debian packages.

set -euo pipefail
shopt -s inherit_errexit extglob
export LC_ALL=C

# Variables given to our make (ARCH=, O=) must not reach the kernel's.
unset MAKEFLAGS MFLAGS MAKELEVEL MAKEOVERRIDES

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
PATCHES=${FGRAPH_PATCHES:-$ROOT/patches}
CACHE=$(realpath -m "${FGRAPH_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/fgraph}")

# shellcheck disable=SC2034 # for those who source this
COMMAND_LIBRARIES=(libtracefs-dev libtraceevent-dev libbpf-dev libdw-dev libzstd-dev zlib1g-dev)

# shellcheck disable=SC2034 # likewise
KSELFTESTS=tools/testing/selftests/ftrace

say() {
	echo "fgraph: $*" >&2
}

die() {
	say "$@"
	exit 1
}

# The series of Linux that the patches are for. The first is the default. The long-term ones get both
# halves of the patches, and the newest only the answer half.
LONG_TERM_BASES=(6.12 6.1)
NEWEST_BASE=7.3
BASES=("${LONG_TERM_BASES[@]}" "$NEWEST_BASE")

has_graph_half() {
	[[ $BASE != "$NEWEST_BASE" && ${HALF:-} != answer ]]
}

# base_of_tree DIR: the series that an unpacked Linux belongs to.
base_of_tree() {
	awk '$1 ~ /^(VERSION|PATCHLEVEL)$/ && $2 == "=" { v = v s $3; s = "." } END { print v }' "$1/Makefile"
}

# select_flavour NAME: two flavours of kernel have only the answer half.
select_flavour() {
	export HALF=
	[[ $1 != @(answer|no-graph) ]] || HALF=answer
}

select_base() {
	export BASE=${1%.y}
	[[ " ${BASES[*]} " == *" $BASE "* ]] || die "there are no patches for BASE='$1'; choose from ${BASES[*]}"
}

other_base() {
	printf '%s\n' "${LONG_TERM_BASES[@]}" | grep -m 1 -vxF "$BASE"
}

# is_between_bases VERSION: later than the default base, and earlier than the newest.
is_between_bases() {
	[[ $1 == +([0-9]).+([0-9]) ]] && printf '%s\n' "${BASES[0]}" "$1" "$NEWEST_BASE" | sort -CVu
}

# select_base_of_tree DIR: sets TREE too, and UNTESTED to the version of a tree between the bases.
select_base_of_tree() {
	local version

	# make hands on the tilde of LINUX=~/linux as it is.
	TREE=${1/#\~\//$HOME/}
	[[ -f $TREE/Makefile && -d $TREE/kernel/trace ]] || die "$TREE is not a Linux source tree"
	version=$(base_of_tree "$TREE")
	UNTESTED=
	! is_between_bases "$version" || UNTESTED=$version version=$NEWEST_BASE
	[[ " ${BASES[*]} " == *" $version "* ]] ||
		die "$TREE is Linux ${version:-of no known version}; these patches are for ${BASES[*]/%/.y}"
	[ ! -e "$TREE/include/linux/fgraph_compat.h" ] || die "$TREE is already patched"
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

# for_base FILE...: files of patches/, as BASE has them. rig/tree/weave.py has the format.
for_base() {
	(cd "$PATCHES" &&
		sed -E -e "s/^\[([0-9. ]+ )?${BASE/./\\.}( [0-9. ]+)?\]\t//; t" -e '/^\[[0-9. ]+\]\t/d' "$@")
}

# The patches' names, in order.
patch_names() {
	local cut=

	has_graph_half || cut="/^# The graph half/,\$d"
	for_base series | sed -e "$cut" -e 's/#.*//' -e '/^[[:space:]]*$/d'
}

all_patches() {
	local names

	mapfile -t names < <(patch_names)
	for_base "${names[@]}"
}

# write_patches DIR: each of them as a plain patch, and their order.
write_patches() {
	local name

	mkdir -p "$1"
	for name in $(patch_names); do
		for_base "$name" >"$1/$name"
	done
	patch_names >"$1/series"
}

# older_patches STOCK: those that bring an older update to where the queue fits it. Each is for the
# updates of its base that it fits, and changes only lines that the queue goes on to remove.
older_patches() {
	local file

	has_graph_half || return 0
	for file in "$PATCHES/older/$BASE"-*.patch; do
		[ ! -f "$file" ] || ! patch -d "$1" -p1 -F0 -N -f --dry-run -i "$file" >/dev/null || echo "$file"
	done
}

# added_by PATCHES: those of the files on standard input that the "Adds:" lines in that text name.
added_by() {
	local file glob globs

	read -ra globs <<<"$(sed -n 's/^Adds: //p' <<<"$1" | tr '\n' ' ')"
	while read -r file; do
		for glob in "${globs[@]}"; do
			# shellcheck disable=SC2053 # a pattern
			[[ $file != $glob ]] || { echo "$file" && break; }
		done
	done
}

# The files that are wholly ours, by their kernel paths, less those that the base does without.
our_files() {
	local dir

	for dir in Documentation arch include kernel samples scripts tools; do
		[ ! -d "$ROOT/$dir" ] || (cd "$ROOT" && find "$dir" -type f ! -name '*~' ! -name '.*' \
			! -name '*.o' ! -path tools/tracing/fgraph/fgraph)
	done | sort | grep -vxFf <(for_base series | sed -n 's/^# Without: //p') |
		if has_graph_half; then cat; else added_by "$(all_patches | grep '^Adds: ')"; fi
}

files_in_diff() {
	sed -n 's|^diff --git a/\([^ ]*\) .*|\1|p' | sort -u
}

# The stock files that the patches change.
patched_files() {
	if [ -n "${UNTESTED:-}" ]; then files_between; else all_patches | files_in_diff; fi
}

# unreviewed_files STOCK: the files that we replace and that may hold a stable fix that ours lack.
unreviewed_files() {
	local file

	for file in $(our_files); do
		[ ! -e "$1/$file" ] || grep -qF "$(cd "$1" && sha256sum "$file")  #" "$ROOT/patches/replaced" ||
			echo "$file"
	done
}

# apply_diff DIR: standard input. Prints why not, if it does not fit.
apply_diff() {
	patch -d "$1" -p1 -F0 -N -f -s -r - --no-backup-if-mismatch "${@:2}" 2>&1
}

# shellcheck source=rig/tree/between.sh
. "$ROOT/rig/tree/between.sh"

# stage STOCK OUT: every file that we add or change, as it will be, into OUT.
# Fails if a patch does not fit. Writes nothing to STOCK.
stage() {
	local stock=$1 out=$2 file name text log

	mkdir -p "$out"
	for file in $(patched_files); do
		[ -f "$stock/$file" ] || die "$stock has no $file"
		(cd "$stock" && cp --parents "$file" "$out")
	done
	older_patches "$out" | xargs -r -d '\n' -n 1 patch -d "$out" -p1 -s --no-backup-if-mismatch -i
	for name in $(patch_names); do
		text=$(for_base "$name")
		[[ $text == *$'\ndiff --git '* ]] || continue
		if [ -n "${UNTESTED:-}" ]; then
			stage_between "$stock" "$out" "$name"
		else
			log=$(apply_diff "$out" <<<"$text") || die "patches/$name does not fit $stock: $log"
		fi
	done
	our_files | (cd "$ROOT" && xargs -r cp --parents -t "$out")
}

[[ ${HALF:-answer} == answer ]] || die "HALF is '$HALF'; only HALF=answer stands alone"

# A version in SOURCE says which base it is of.
[[ -n ${BASE:-} || ! ${SOURCE:-} =~ ^[0-9]+\.[0-9]+ ]] || BASE=${BASH_REMATCH[0]}
select_base "${BASE:-${BASES[0]}}"

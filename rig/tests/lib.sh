# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# For the tests that run on the host. They print results as a guest does.
# shellcheck source=rig/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/../lib.sh"
make_scratch

# check NAME COMMAND...
check() {
	local name=${0##*/}/$1
	shift

	if "$@" >"$SCRATCH/check.log" 2>&1; then
		echo "PASS $name"
	else
		echo "FAIL $name"
		tail -n 40 "$SCRATCH/check.log" | sed 's/^/# /'
	fi
}

# excerpt STOCK DIR: the few files of a stock tree that we touch, as a new DIR.
excerpt() {
	local file

	rm -rf "$2"
	mkdir "$2"
	for file in Makefile $(patched_files) $(our_files); do
		[ ! -f "$1/$file" ] || (cd "$1" && cp --parents "$file" "$2")
	done
}

# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The saved recording that tests and the benchmark read. docs/working.md says how it was made.

RECORDING=$ROOT/rig/tests/data/version-1.dat
# shellcheck disable=SC2034
COMPACT_RECORDING=$ROOT/rig/tests/data/version-2.dat

# lengthen TIMES OUT: the recording, with its last CPU's pages so many times over.
lengthen() {
	local table cpus entry offset size byte bytes=''

	table=$(($(grep -abo flyrecord "$RECORDING" | cut -d: -f1) + 10))
	cpus=$(grep -ao 'CPU: [0-9]' "$RECORDING" | wc -l)
	entry=$((table + 16 * (cpus - 1)))
	read -r offset size < <(od -An -tu8 -j $entry -N 16 "$RECORDING")
	[ "$size" -gt 0 ] || die "the recording's last CPU has no pages"

	head -c "$offset" "$RECORDING" >"$2"
	tail -c "$size" "$RECORDING" >"$2.pages"
	seq "$1" | sed "s|.*|$2.pages|" | xargs -d '\n' cat >>"$2"
	for byte in 0 1 2 3 4 5 6 7; do
		bytes+=$(printf '\\%03o' $(((size * $1) >> 8 * byte & 255)))
	done
	printf '%b' "${bytes//\\/\\0}" | dd of="$2" bs=1 seek=$((entry + 8)) conv=notrunc status=none
	rm "$2.pages"
}

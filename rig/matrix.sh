# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The rows of rig/matrix, and the verdicts that are kept of them.
# A row is passed around as four words: base, architecture, flavour and group, with "-" for none.

VERDICTS=$CACHE/verdicts

# What a run can be told that changes a row's result
TEST_SETTINGS=(SEED SOAK_SECONDS CHURN_CALLS FUZZ_ROUNDS)
RIG_SETTINGS=(SOURCE KVM QEMU_THREADS TEST_SECONDS KERNEL_ARGS MEMORY)

# matrix_rows all|ci
matrix_rows() {
	awk -v wanted="$1" '!/^#/ && (wanted == "all" || $4 == wanted) {
		for (i = 5; i <= NF; i++) print $1, $2, $3, $i }' "$ROOT/rig/matrix"
}

row_name() {
	printf '%s\n' "$@" | grep -vx -- - | paste -sd /
}

# rows_named PATTERN
rows_named() {
	local row name

	while read -r row; do
		name=${row// -/}
		# shellcheck disable=SC2053 # a pattern
		[[ ${name// //} != $1 ]] || echo "$row"
	done < <(matrix_rows all)
}

# row_inputs ROW: the checkout's files that can change its result. In doubt, a file is among them.
row_inputs() {
	local unused='^(docs/|debs/|bench/|CHANGELOG|rig/matrix$|patches/[^/]*$)|\.o$|~$'

	if [ "$3" != - ]; then
		# A guest has no use for the manual, for the host's tests, or for other groups' tests.
		unused+='|^(README|Documentation/|rig/lint|rig/tests/([^/]*$|.*\.d/))'
		[[ $4 == cases* ]] || unused+='|^rig/(tests/cases|package)/'
		[ ! -d "$ROOT/$KSELFTESTS/test.d/$4" ] ||
			unused+="|/test\.d/(?!$4/).*\.tc$"
	fi
	(cd "$ROOT" && find . -name '.?*' -prune -o -type f -printf '%P\n') | grep -vP "$unused" | sort
}

# row_hash ROW: of those files, the base's patches and source, the tools' versions and the settings.
row_hash() (
	local name

	select_base "$1"
	{
		echo "$*"
		row_inputs "$@" | (cd "$ROOT" && xargs -d '\n' sha256sum)
		for_base series cover-letter cover-letter-answer replaced between
		all_patches
		"$ROOT/rig/tree/fetch" version
		# The point release stands for the compilers and QEMU, which a row may have yet to install.
		cat /etc/debian_version
		for name in "${TEST_SETTINGS[@]}" "${RIG_SETTINGS[@]}"; do
			echo "$name=${!name:-}"
		done
	} | sha256sum | cut -c 1-16
)

# verdict_file ROW: it holds "passed" or "failed" and the seconds, and then the row's failures.
verdict_file() {
	echo "$VERDICTS/$(row_name "$@" | tr / _).$(row_hash "$@")"
}

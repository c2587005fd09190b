# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Fitting the answer half to a kernel between the bases, whose version is in UNTESTED.
#
# Such a tree gets the newest base's hunks, but for those that patches/between exchanges for the
# default base's. A hunk that does not fit as it is may have the default base's lines around it, or
# only the nearest of them. It then has to have exactly one place, or the tree is refused.

# pick_hunks all-but|only ROWS: filters a diff by rows of a file and a text that a hunk adds.
# An empty text names all of the file's hunks. Each hunk is printed with its file's header, and
# ends with a NUL.
pick_hunks() {
	HOW=$1 ROWS=$2 awk '
		function flush(   i, named) {
			for (i = 1; i <= rows; i++)
				named += file[i] == current && (text[i] == "" || index(added, text[i]))
			if (hunk != "" && (named > 0) == (ENVIRON["HOW"] == "only"))
				printf "--- a/%s\n+++ b/%s\n%s%c", current, current, hunk, 0
			hunk = added = ""
		}
		BEGIN {
			for (i = rows = split(ENVIRON["ROWS"], text, "\n"); i; i--) {
				file[i] = substr(text[i], 1, index(text[i], " ") - 1)
				text[i] = substr(text[i], index(text[i], " ") + 1)
			}
		}
		/^(diff --git|--- a\/|\+\+\+ b\/)/ { flush(); current = substr($NF, 3); next }
		/^@@/ { flush(); hunk = $0 "\n"; next }
		hunk == "" { next }
		{ hunk = hunk $0 "\n" }
		/^\+/ { added = added $0 "\n" }
		END { flush() }'
}

# exchanges PATCH +|-: the rows of patches/between that hold for this tree, as pick_hunks takes them.
exchanges() {
	local before name sign file text

	while read -r before name sign file text; do
		[[ $name == "$1" && $sign == "$2" ]] || continue
		printf '%s\n' "$before" "$UNTESTED" | sort -CV || echo "$file $text"
	done <"$PATCHES/between"
}

# hunks_between PATCH
hunks_between() {
	for_base "$1" | pick_hunks all-but "$(exchanges "$1" -)"
	BASE=${BASES[0]} for_base "$1" | pick_hunks only "$(exchanges "$1" +)"
}

files_of_hunks() {
	tr -d '\0' | sed -n 's|^+++ b/||p' | sort -u
}

files_between() {
	local name

	for name in $(patch_names); do
		hunks_between "$name"
	done | files_of_hunks
}

# same_change PATCH HUNK: the default base's hunks that add and remove the same lines.
same_change() {
	local hunk

	while read -rd '' hunk; do
		[ "$(grep '^[-+]' <<<"$hunk")" != "$(grep '^[-+]' <<<"$2")" ] || printf '%s\0' "$hunk"
	done < <(BASE=${BASES[0]} for_base "$1" | pick_hunks only "$(files_of_hunks <<<"$2") ")
}

# fits_twice DIR FUZZ HUNK: tried with other added lines, which cannot pass for the lines around them.
fits_twice() {
	local marked

	marked=$(sed '4,$s/^+.*/+placed/' <<<"$3")
	apply_diff "$1" -l -F"$2" -o "$SCRATCH/once" <<<"$marked" &&
		apply_diff "$1" -l -F"$2" --dry-run "$SCRATCH/once" <<<"$marked"
}

# place_hunk DIR PATCH HUNK: with as little fuzz as it takes.
place_hunk() {
	local others fuzz hunk

	mapfile -d '' others < <(same_change "$2" "$3")
	for fuzz in 0 1 2; do
		for hunk in "$3" "${others[@]}"; do
			! fits_twice "$1" $fuzz "$hunk" || return 1
			! apply_diff "$1" -l -F$fuzz <<<"$hunk" || return 0
		done
	done
	return 1
}

# stage_between STOCK OUT PATCH
stage_between() {
	local diff file hunk rejects=$SCRATCH/rejects

	diff=$(hunks_between "$3" | tr -d '\0')
	for file in $(files_of_hunks <<<"$diff"); do
		: >"$rejects"
		# Under one header, patch looks for each hunk by where it has found the one before.
		pick_hunks only "$file " <<<"$diff" | tr -d '\0' | sed -E '3,${/^(--- a|\+\+\+ b)\//d}' |
			apply_diff "$2" -r "$rejects" >/dev/null || [ -s "$rejects" ] ||
			die "patches/$3 cannot be applied to $1/$file"
		while read -rd '' hunk; do
			place_hunk "$2" "$3" "$hunk" >/dev/null ||
				die "patches/$3 does not fit $1/$file, at $(grep -m 1 ^@@ <<<"$hunk")"
		done < <(sed "1,2c+++ b/$file" "$rejects" | pick_hunks all-but '')
	done
}

# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Debian's archive, through this machine's mirror but with package lists of our own. So the machine's
# apt learns of no new suite or architecture, and Debian 12 and 13 see the same packages.
# Callers call make_scratch.

# The releases in any of whose suites a kernel's source may be
KERNEL_RELEASES=(bullseye bookworm trixie)

# mirror LABEL: where this machine gets the archive that has that label, if it does.
mirror() {
	# shellcheck disable=SC2016 # apt expands it
	local ask=(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian')

	[ -n "$("${ask[@]}" 'Label: Debian')" ] || as_root apt-get -qq update >&2
	[ -n "$("${ask[@]}" 'Label: Debian')" ] || die "apt has no Debian mirror in its sources"
	"${ask[@]}" "Label: $1" | sed -n '1s#/$##p'
}

# use_lists DIR DEBARCH: sets APT to the options for the sources in DIR/sources.list.
use_lists() {
	mkdir -p "$1"/{lists/partial,none}
	APT=(-o APT::Sandbox::User=root -o "APT::Architecture=$2" -o "APT::Architectures=$2"
		-o Acquire::Languages=none -o "Dir::Etc::SourceList=$1/sources.list"
		-o "Dir::Etc::SourceParts=$1/none" -o "Dir::State::Lists=$1/lists"
		-o Dir::State::Status=/dev/null -o "Dir::Cache=$1" -o Dir::Cache::pkgcache=pkgcache.bin)
}

# source_line MIRROR SUITE
source_line() {
	echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $1 $2 main"
}

# use_suite SUITE DEBARCH
use_suite() {
	need debian-archive-keyring
	use_lists "$SCRATCH/apt" "$2"
	source_line "$(mirror Debian)" "$1" >"$SCRATCH/apt/sources.list"
	apt-get -qq "${APT[@]}" update >&2
}

# Every suite that may have a kernel's source. The lists are kept for a day.
use_kernel_suites() {
	local dir=$CACHE/apt main security release suite

	use_lists "$dir" amd64
	[ -z "$(find "$dir/" -maxdepth 1 -name updated -mtime 0)" ] || return 0

	need debian-archive-keyring
	main=$(mirror Debian)
	security=$(mirror Debian-Security)
	for release in "${KERNEL_RELEASES[@]}"; do
		for suite in "$release"{,-updates,-proposed-updates,-backports}; do
			source_line "$main" "$suite"
		done
		source_line "${security:-$main-security}" "$release-security"
	done >"$dir/sources.list"
	# Debian removes a release's suites one by one as it ages, so some are expected to be missing.
	apt-get -qq "${APT[@]}" update >"$dir/update.log" 2>&1 || :
	if [ -z "$(apt-cache "${APT[@]}" pkgnames linux-source-)" ]; then
		cat "$dir/update.log" >&2
		die "cannot get Debian's package lists"
	fi
	touch "$dir/updated"
}

# The series of Linux that Debian serves, the oldest first.
served() {
	use_kernel_suites
	apt-cache "${APT[@]}" pkgnames linux-source- | cut -d- -f3 | sort -V
}

# versions PACKAGE: newest first.
versions() {
	apt-cache "${APT[@]}" madison "$1" | awk '/Packages$/ { print $3 }' | sort -urV | grep . && return
	[[ $1 != *-"$NEWEST_BASE" ]] ||
		die "Debian no longer serves Linux $NEWEST_BASE, as it keeps each release of its backports only until" \
			"the next. It has $(served | xargs)." \
			"'make apply LINUX=dir' still takes a $NEWEST_BASE.y tree of your own."
	die "no suite of Debian serves $1; $CACHE/apt/update.log lists those that did not answer"
}

# pick PACKAGE newest|oldest|VERSION
pick() {
	local all

	all=$(versions "$1")
	case $2 in
	newest) head -n 1 <<<"$all" ;;
	oldest) tail -n 1 <<<"$all" ;;
	*) grep -Fx "$2" <<<"$all" || die "Debian serves $1 only as: ${all//$'\n'/ }" ;;
	esac
}

# download_if_served PACKAGE...: into SCRATCH. Returns 1 if the mirror lists a file that it does not
# have, as when a release's support has ended. Any other failure is fatal.
download_if_served() {
	(cd "$SCRATCH" && apt-get -qq "${APT[@]}" download "$@") >"$SCRATCH/download.log" 2>&1 && return
	grep -qw 404 "$SCRATCH/download.log" || die "cannot download $*: $(cat "$SCRATCH/download.log")"
	say "Debian lists $*, but no longer serves it"
	return 1
}

download() {
	download_if_served "$@" && return
	rm -f "$CACHE/apt/updated"
	die "try again, which gets new package lists"
}

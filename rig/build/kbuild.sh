# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Configuring and building a kernel. Callers set TREE and OUT, and call select_arch.

need_toolchain() {
	local version

	need make gcc libc6-dev "$COMPILER" bc bison flex libelf-dev perl pahole zlib1g-dev python3 g++
	has_error_sites && [[ ${KERNEL_CC:-} != *clang* ]] || return 0
	version=$(${KERNEL_CC:-${CROSS}gcc} -dumpversion | cut -d. -f1)
	# For a compiler that is not Debian's there is nothing to install; Kconfig finds out what it has.
	! dpkg-query -W "gcc-$version${CROSS:+-${CROSS%-}}" >/dev/null 2>&1 ||
		need "gcc-$version-plugin-dev${CROSS:+-${CROSS%-}}" libgmp-dev libmpc-dev
}

# The locations of variables are slow to compute, but a pahole after 1.24 leaves functions out of BTF
# without them. Kbuild would take the rig's KVM for the folder of KVM's sources.
kmake() {
	local flags=

	[ "$(pahole --numeric_version)" -gt 124 ] || flags=-fno-var-tracking
	env -u KVM make -s -C "$TREE" O="$OUT" ARCH="$KARCH" CROSS_COMPILE="$CROSS" -j"$(nproc)" \
		KCFLAGS="$flags" KBUILD_BUILD_USER=fgraph KBUILD_BUILD_HOST=rig \
		${KERNEL_CC:+"CC=$KERNEL_CC"} "$@"
}

# configure FRAGMENT...: allnoconfig plus the fragments; the last word on a symbol wins.
configure() {
	local line dropped=

	mkdir -p "$OUT"
	awk 'match($0, /^(# )?CONFIG_[A-Za-z0-9_]+/) {
		name = substr($0, 1, RLENGTH); sub(/^# /, "", name); wanted[name] = $0
	} END { for (name in wanted) print wanted[name] }' "$@" | sort >"$OUT/wanted.config"

	kmake KCONFIG_CONFIG=new.config KCONFIG_ALLCONFIG="$OUT/wanted.config" allnoconfig >&2
	while read -r line; do
		case $line in
		'#'*) ! grep -q "^$(cut -d' ' -f2 <<<"$line")=" "$OUT/new.config" ;;
		*) grep -qxF "$line" "$OUT/new.config" ;;
		esac || dropped+=" '$line'"
	done <"$OUT/wanted.config"
	[ -z "$dropped" ] || die "Kconfig did not take$dropped"
	cmp -s "$OUT/new.config" "$OUT/.config" || cp "$OUT/new.config" "$OUT/.config"
}

# What "make fgraph.config" merges, one file a line.
fgraph_configs() {
	echo "$TREE/kernel/configs/fgraph.config"
	[ ! -f "$TREE/arch/$KARCH/configs/fgraph.config" ] || echo "$TREE/arch/$KARCH/configs/fgraph.config"
}

# bases_up_to VERSION: the oldest first.
bases_up_to() {
	printf '%s\n' "${BASES[@]}" "$1" | sort -uV | sed "/^${1/./\\.}\$/q"
}

# configure_flavour KIND FLAVOUR: rig/config/common, then the architecture's, then
# whichever exist of FLAVOUR, FLAVOUR-ARCH, KIND-FLAVOUR and KIND-FLAVOUR-ARCH.
# Each is followed by the fragment of the same name in the folder of each base up to this one.
# The debug, server and clang flavours lie on top of the test one, wide and answer on top of server,
# and no-graph on top of answer.
configure_flavour() {
	local layer name names more base inherited fragments=() layers=("$2" "$1-$2")

	[ "$1" != ours ] || mapfile -t fragments < <(fgraph_configs)
	read -ra names <<<"common $CONFIGS"
	[ "$2" != no-graph ] || layers=(answer "${layers[@]}")
	[[ $2 != @(wide|answer|no-graph) ]] || layers=(server "${layers[@]}")
	[[ $2 != @(debug|server|wide|answer|no-graph|clang) ]] || layers=(test "$1-test" "${layers[@]}")
	[ "$1" != ours ] || has_graph_half || layers+=(without-graph-half)
	for layer in "${layers[@]}"; do
		read -ra more <<<"$layer $layer-${CONFIGS// / $layer-}"
		names+=("${more[@]}")
	done
	inherited=$(bases_up_to "$(base_of_tree "$TREE")")
	for name in "${names[@]}"; do
		[ ! -f "$ROOT/rig/config/$name" ] || fragments+=("$ROOT/rig/config/$name")
		for base in $inherited; do
			[ ! -f "$ROOT/rig/config/linux-$base/$name" ] || fragments+=("$ROOT/rig/config/linux-$base/$name")
		done
	done
	configure "${fragments[@]}"
}

# Kbuild builds a plugin again when its source changes, but not what the plugin has marked.
forget_old_plugin() {
	local sum

	sum=$(cat "$ROOT"/scripts/gcc-plugins/error_sites/* "$ROOT/include/linux/error_site_table.h" |
		sha256sum)
	[ "$sum" != "$(cat "$OUT/plugin.sum" 2>/dev/null)" ] || return 0
	grep -rlZ --include='.*.cmd' -e -fplugin-arg-error_sites "$OUT" | xargs -0r rm || :
	echo "$sum" >"$OUT/plugin.sum"
}

# compile WHAT TARGET...: build, and print progress each minute. A warning is a failure.
compile() {
	local what=$1 log=$OUT/build.log start=$SECONDS minutes=0 pid
	shift

	forget_old_plugin
	kmake -k "$@" >"$log" 2>&1 &
	pid=$!
	while kill -0 "$pid" 2>/dev/null; do
		sleep 0.3
		if (((SECONDS - start) / 60 > minutes)); then
			minutes=$((minutes + 1))
			say "building $what: $minutes min, $(find "$OUT" -name '*.o' 2>/dev/null | wc -l) objects"
		fi
	done
	wait "$pid" || {
		grep -E -m 30 -A 2 'error|ERROR|Error|undefined' "$log" >&2 || tail -n 30 "$log" >&2
		die "$what does not build; the whole log is $log"
	}
	[ "$TREE" = "${STOCK:-}" ] || refuse_warnings "$log"
}

# Only for warnings about our files and those that we patch: stock has a few of its own.
refuse_warnings() {
	local stems file

	stems=$( (our_files && patched_files) | sed -n 's/\.[chS]$/./p')
	grep 'warning:' "$1" | grep -F "$stems" >"$1.ours" || return 0
	cat "$1.ours" >&2
	# Otherwise the next run would find the objects up to date, and pass despite the
	# warning.
	for file in $stems; do
		# Every object depends on objtool.
		[[ $file == tools/* ]] || rm -f "$OUT/${file}o"
	done
	die "the build warns; the whole log is $1"
}

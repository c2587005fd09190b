# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# How each group of tests is run in a guest. rig/test has chosen the base, the architecture and the
# FLAVOUR, has set MACHINE to the name of the three, and provides job.

# The last of these tests leaves the profiler on, which would slow the others down.
PEER_TESTS=(fgraph-{multi,retval,profiler}.tc)
BOOT_PARAMS='ftrace=function_graph ftrace_graph_filter=do_filp_open ftrace_graph_notrace=path_init'
BOOT_PARAMS+=' ftrace_graph_max_depth=3 trace_options=funcgraph-retval,nofuncgraph-irqs'
BOOT_PARAMS+=' failure_history=1M'

# use_guest ours|stock: sets GUEST to the small guest for the kernel in OBJECTS. It has stock's
# ftracetest as /stock, with our cases as /ours, and 6.12's as /peer.
use_guest() {
	local stock peer suite name

	GUEST=$SCRATCH/$1-${MACHINE//\//-}
	[ ! -d "$GUEST" ] || return 0
	stock=$("$ROOT/rig/tree/fetch" linux)/$KSELFTESTS
	new_root "$GUEST" "$OBJECTS"

	for suite in stock ours; do
		cp -r "$stock" "$GUEST/$suite"
	done
	cp -r "$ROOT/$KSELFTESTS/test.d" "$GUEST/ours"
	# Stock's file may not end with a newline.
	cat <(echo) "$ROOT/rig/vm/guest/quick-reset" >>"$GUEST/ours/test.d/functions"
	for name in "$ROOT/$KSELFTESTS"/*.c; do
		[[ $name = */syscall-compat.c ]] || add_program "$GUEST/ours" "$name" -pthread -I "$stock"
	done
	if [ ${#COMPAT[@]} -gt 0 ]; then
		need "gcc${COMPAT[0]:+-${COMPAT[0]%-}}"
		CROSS=${COMPAT[0]} add_program "$GUEST/ours" "$ROOT/$KSELFTESTS/syscall-compat.c" \
			-nostdlib -ffreestanding "${COMPAT[@]:1}"
	fi

	peer=$(BASE=6.12 "$ROOT/rig/tree/fetch" linux newest)/$KSELFTESTS
	mkdir -p "$GUEST/peer/test.d/ftrace"
	cp "$peer/ftracetest" "$GUEST/peer"
	cp "$peer/test.d/functions" "$GUEST/peer/test.d"
	for name in "${PEER_TESTS[@]}"; do
		cp "$peer/test.d/ftrace/$name" "$GUEST/peer/test.d/ftrace"
	done

	add_host_program "$GUEST" strace
	add_host_program "$GUEST" trace-cmd
	add_command "$GUEST"
	pack_root "$GUEST"
}

expected_skips() {
	local pattern name here

	while read -r pattern name _; do
		here=$TARGET
		[[ $pattern != *.* ]] || here+=-$BASE
		[ "$pattern" != answer ] || has_graph_half || here=answer
		# shellcheck disable=SC2053 # a pattern
		[[ $here != $pattern ]] || echo "$name"
	done <"$ROOT/rig/vm/expected-skips"
	awk -v base="$BASE" '$2 == "all" || $2 "" == base { print "cases/" $1 }' "$CASES/known-misses"
}

# run_guest NAME SECONDS KERNEL_ARGS JOB...: results on standard output.
run_guest() {
	local log=$LOGS/${MACHINE//\//-}-$1 status=0 job=${*:4} args=$3 name

	# The kernel passes the boot parameters that it does not know to init's environment.
	for name in "${TEST_SETTINGS[@]}"; do
		[ -z "${!name:-}" ] || args+=" $name=${!name}"
	done
	# With pointer authentication to emulate as well, it would have little time to do anything.
	[ "$FLAVOUR" != debug ] || args+=' arm64.nopauth'
	boot "$log" "$2" "$OBJECTS" "$GUEST.cpio" 2 "$args fgraph_job=${job// /,}" || status=$?
	expected_skips >"$log.skips"
	"$ROOT/rig/vm/judge" "$1" "$log" $status "$log.skips" | sed -E "s#^(PASS|FAIL|SKIP) #&$MACHINE/#"
}

# guest NAME SECONDS KERNEL_ARGS JOB...
guest() {
	job "$1" run_guest "$@"
}

# kselftests NAME SUITE PATH...
kselftests() {
	guest "$1" "${TEST_SECONDS:-$((${SOAK_SECONDS:-0} + 2400))}" "$NO_STARTUP_TESTS ${KERNEL_ARGS:-}" \
		ftracetest-job "${@:2}"
}

# Stock's startup tests count every call, and fail if another QEMU thread runs stale code.
# guest_with_startup_tests NAME KERNEL_ARGS
guest_with_startup_tests() {
	local args=$2

	[ "$THREADS" = single ] || args+=' maxcpus=1'
	guest "$1" 600 "$args" "$1-job"
}

# In a guest of their own, since perf and a vmlinux take a while to unpack.
command_tests() {
	local plain=$GUEST GUEST=$GUEST-command

	if [ ! -d "$GUEST" ] && { guest_runs_host_programs || [ "$TARGET" = arm64 ]; }; then
		cp -a "$plain" "$GUEST"
		guest_runs_host_programs || add_foreign_command "$GUEST"
		add_host_program "$GUEST" perf linux-perf
		install -D "$OBJECTS/vmlinux" "$GUEST/src/vmlinux"
		install -D "$OBJECTS/source/kernel/sysctl.c" "$GUEST/src/kernel/sysctl.c"
		pack_root "$GUEST"
	fi
	[ -d "$GUEST" ] || GUEST=$plain
	MEMORY=2G kselftests "$1" ours "test.d/$2"
}

# find_debian_cases [PATTERN]: those that it matches, or whose folder it does.
find_debian_cases() {
	find "$CASES" -name '*.case' \( -path "$CASES/${1:-*}.case" -o -path "$CASES/${1:-*}/*" \) -printf '%P\n'
}

# debian_cases [PATTERN]: dealt out to one guest for each core.
debian_cases() {
	# shellcheck disable=SC2034 # for guest.sh
	local GUEST DISK MEMORY list elsewhere=-

	GUEST=$(mktemp -d -p "$SCRATCH")
	KERNEL=$OBJECTS new_debian_root "$GUEST"
	[ "$FLAVOUR" = wide ] || elsewhere=wide
	[[ ${KERNEL_ARGS:-} == *lsm=selinux* ]] || elsewhere+='|selinux'
	list=$(find_debian_cases "$1" | grep -vE "^($elsewhere)/") ||
		die "the cases '$1' need another guest: say FLAVOUR=wide, or for SELinux's T=selinux"
	sort <<<"$list" | split -e -d -n "r/$(nproc)" - "$GUEST/files/cases-${1:+${1//[^a-z]/}-}"
	pack_root "$GUEST"
	for list in "$GUEST"/files/cases-*; do
		guest "${list##*/}" "${TEST_SECONDS:-2400}" "$NO_STARTUP_TESTS ${KERNEL_ARGS:-}" \
			env -C /usr/local/cases xargs -a "/${list##*/}" ./run
	done
}

# find_kselftest NAME
find_kselftest() {
	find "$ROOT/$KSELFTESTS/test.d" -name "$1.tc" -printf %P
}

# run_group GROUP [ARGUMENT]
run_group() {
	[[ $1 == @(cases|selinux) ]] || use_guest ours
	case $1 in
	cases) debian_cases "${2:-}" ;;
	selinux) KERNEL_ARGS=lsm=selinux debian_cases selinux ;;
	startup) guest_with_startup_tests startup kunit.enable=1 ;;
	bootparams) guest_with_startup_tests bootparams "$BOOT_PARAMS" ;;
	demo) guest demo 600 "$NO_STARTUP_TESTS" demo-check-job ;;
	kill | lockdown) guest "$1" 600 "$NO_STARTUP_TESTS" "$1-job" ;;
	fgraph | syscall | failure | history | slow | sites | values) kselftests "$1" ours "test.d/$1" ;;
	load) MEMORY=2G kselftests load ours test.d/load ;;
	command) command_tests command command ;;
	soak)
		SOAK_SECONDS=${SOAK_SECONDS:-${2:-}} KERNEL_ARGS="failure_history=256K ${KERNEL_ARGS:-}" \
			MEMORY=${MEMORY:-1G} kselftests "soak${2:+-$2}" ours test.d/soak
		;;
	long-churn) CHURN_CALLS=100000000 kselftests "$1" ours test.d/load/churn.tc ;;
	fuzz) FUZZ_ROUNDS=${FUZZ_ROUNDS:-5} kselftests fuzz ours test.d/load/fuzz-{calls,lists}.tc ;;
	# A small buffer, so that a new instance soon comes to the allocations that are ours.
	faults) KERNEL_ARGS=trace_buf_size=4k kselftests faults ours test.d/debug ;;
	stock) kselftests stock stock test.d/ftrace ;;
	peer) kselftests peer peer "${PEER_TESTS[@]/#/test.d/ftrace/}" ;;
	against-stock) job against-stock against_stock ;;
	*)
		case $(find_kselftest "$1") in
		command/*) command_tests "$1" "$(find_kselftest "$1")" ;;
		*) kselftests "$1" ours "test.d/$(find_kselftest "$1")" ;;
		esac
		;;
	esac
}

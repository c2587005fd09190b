# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Single-stepping a hooked call on x86-64, through QEMU's gdb stub. Callers source lib.sh.

need gdb
select_arch x86_64
# shellcheck disable=SC2153 # lib.sh sets ROOT
OBJECTS=${KERNEL:-$("$ROOT/rig/build/kernel" ours x86_64 bench)}
bench_root "$SCRATCH/root" "$OBJECTS"

# gdb_script FUNCTION CPUS COMMAND
gdb_script() {
	local cpu

	for cpu in $(seq "$2"); do
		cat <<-EOF
			hbreak *$1 thread $cpu
			ignore \$bpnum 100
			set scheduler-locking off
			continue
			delete
			set scheduler-locking on
			echo CPU $cpu\\n
			set \$caller = *(long *)\$sp
			while \$pc != \$caller
				$3
				stepi
			end
		EOF
	done
}

# step_call CASE CPUS COMMAND: on each CPU in turn, runs gdb's COMMAND at every instruction
# from a call site until the function is back in its caller. steps-job has the cases.
step_call() {
	local root=$SCRATCH/root function counting=()

	# While QEMU counts instructions, a guest with two CPUs does not get through its set-up.
	[ "$2" != 1 ] || counting=("${COUNTING[@]}")
	rm -f "$root.out"
	boot "$root" 400 "$OBJECTS" "$root.cpio" "$2" "nokaslr fgraph_job=steps-job,$1" \
		"${counting[@]}" -gdb "unix:$root.gdb,server,nowait" -pidfile "$root.pid" 2>/dev/null &
	until function=$(grep -so '^STEP [a-z0-9_]*.$' "$root.out"); do
		kill -0 $! 2>/dev/null || die "there is no case '$1', or its guest died"
		sleep 0.2
	done
	gdb_script "$(tr -d '\r' <<<"${function#STEP }")" "$2" "$3" >"$SCRATCH/script"
	timeout 300 gdb -q -batch -ex "target remote $root.gdb" -x "$SCRATCH/script" \
		"$OBJECTS/vmlinux" || :
	kill "$(cat "$root.pid")"
	wait
}

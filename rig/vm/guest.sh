# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Making an initramfs and booting it. Callers call select_arch and make_scratch.

# Only new_debian_root gives a guest a disk.
DISK=

# new_root DIR OBJECTS: busybox, our init and the kernel's modules.
new_root() {
	local root=$1 objects=$2 module

	need cpio "$EMULATOR" "$COMPILER" "$LIBC"
	mkdir -p "$root"/{bin,dev,proc,sys,tmp,mnt,lib/modules}
	# shellcheck disable=SC2153 # lib.sh sets ROOT
	cp "$("$ROOT/rig/tree/fetch" busybox "$DEBARCH")" "$root/bin/busybox"
	ln -s busybox "$root/bin/sh"
	cp "$ROOT/rig/vm/guest/init" "$root/init"
	cp "$ROOT"/rig/vm/guest/*-job "$root/bin"
	add_program "$root/bin" "$ROOT/rig/vm/guest/chrt.c"
	# Some bases list each module's object, and some the module.
	while read -r module; do
		module=${module%.*}.ko
		"${CROSS}strip" --strip-debug -o "$root/lib/modules/${module##*/}" "$objects/$module"
	done <"$objects/modules.order"
}

# add_program DIR SOURCE [FLAG...]
add_program() {
	"${CROSS}gcc" -static -O2 -Wall -Werror -s -o "$1/$(basename "$2" .c)" "${@:2}"
}

# add_linked DIR PROGRAM: a program of this machine's, with its libraries.
add_linked() {
	cp "$2" "$1/bin"
	ldd "$2" | grep -o '/[^ ]*' | xargs cp -L --parents -t "$1"
}

guest_runs_host_programs() {
	[ "$DEBARCH" = "$(dpkg --print-architecture)" ]
}

# add_host_program DIR NAME [PACKAGE]: if the guest can run it.
add_host_program() {
	guest_runs_host_programs || return 0
	need "${3:-$2}"
	add_linked "$1" "/usr/bin/$2"
}

# add_command DIR: fgraph, likewise.
add_command() {
	guest_runs_host_programs || return 0
	"$ROOT/rig/build/command" "$SCRATCH/command"
	add_linked "$1" "$SCRATCH/command/fgraph"
}

# build_command_for_debian_12 OBJECTS: against that release's libraries, whichever this machine runs.
build_command_for_debian_12() {
	local sysroot triplet

	need "$COMPILER"
	triplet=$("${CROSS}gcc" -dumpmachine)
	sysroot=$("$ROOT/rig/tree/fetch" libraries "$DEBARCH")
	PKG_CONFIG_SYSROOT_DIR=$sysroot PKG_CONFIG_LIBDIR=$sysroot/usr/lib/$triplet/pkgconfig \
		"$ROOT/rig/build/command" "$1" CC="${CROSS}gcc --sysroot=$sysroot -B$sysroot/usr/lib/$triplet" \
		LDFLAGS="-Wl,-rpath-link=$sysroot/lib/$triplet:$sysroot/usr/lib/$triplet"
}

# add_foreign_command DIR: fgraph for another architecture that Debian 12 has, with its libraries.
add_foreign_command() {
	local sysroot triplet=${CROSS%-} objects=$SCRATCH/command-$TARGET

	build_command_for_debian_12 "$objects"
	sysroot=$("$ROOT/rig/tree/fetch" libraries "$DEBARCH")
	cp "$objects/fgraph" "$1/bin"
	cp -a "$sysroot"/{,usr/}lib/"$triplet"/*.so.* "$sysroot"/usr/lib/"$triplet"/*-*.so "$1/lib"
}

pack_root() {
	(cd "$1" && find . | cpio -o -H newc -R 0:0 --quiet) >"$1.cpio"
}

# qemu_command OBJECTS INITRD CPUS KERNEL_ARGS: sets the array COMMAND.
# The guest gets the image DISK, if that is set, under an overlay that QEMU throws away.
qemu_command() {
	local accel=tcg,thread=$THREADS arguments="console=$CONSOLE panic=-1 fgraph_port=$VERDICT_PORT"

	[ -z "${KVM:-}" ] || accel=kvm
	# On a busy host, x86's test of its timer can run out of time, and then it panics.
	[[ $KARCH != @(x86_64|i386) ]] || arguments+=' no_timer_check'
	COMMAND=("${QEMU[@]}" -accel "$accel" -smp "$3" -m "${MEMORY:-768M}" -nodefaults
		-display none -no-reboot -kernel "$1/$IMAGE" -initrd "$2" -append "$arguments $4")
	[ -z "$DISK" ] || COMMAND+=(-drive "file=${DISK//,/,,},format=raw,if=virtio,snapshot=on")
	# QEMU's own firmware now and then starts the second CPU at the first one's entry point.
	[ "$KARCH" != riscv ] || COMMAND+=(-bios "$("$ROOT/rig/tree/fetch" opensbi)")
}

# boot_for_shell OBJECTS INITRD: with the console on this terminal.
boot_for_shell() {
	qemu_command "$1" "$2" 2 "$NO_STARTUP_TESTS quiet"
	"${COMMAND[@]}" -chardev stdio,id=console,signal=off -serial chardev:console
}

# boot LOG SECONDS OBJECTS INITRD CPUS KERNEL_ARGS [QEMU_ARG...]
# The console goes to LOG.console, and what the job prints to LOG.out.
boot() {
	local log=$1 seconds=$2 status=0

	qemu_command "${@:3:4}"
	rm -f "$log".{console,out}
	timeout --foreground -k 5 "$seconds" "${COMMAND[@]}" -serial "file:$log.console" \
		-chardev "file,id=verdict,path=$log.out" "${VERDICT_DEVICE[@]}" "${@:7}" \
		</dev/null || status=$?
	touch "$log".{console,out}
	sed -i 's/\r$//' "$log".{console,out}
	return $status
}

# A tracer on the command line is stock's way to skip the startup tests.
# shellcheck disable=SC2034
NO_STARTUP_TESTS=ftrace=nop

# With these arguments and one CPU, a nanosecond of the guest's is one instruction.
# shellcheck disable=SC2034
COUNTING=(-icount 'shift=0,sleep=off')

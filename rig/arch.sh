# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
# What differs between architectures. The scripts that source this use the variables.

# select_arch NAME
select_arch() {
	case $1 in
	x86_64 | amd64)
		TARGET=x86_64 KARCH=x86_64 DEBARCH=amd64 CROSS=
		COMPILER=gcc IMAGE=arch/x86/boot/bzImage
		EMULATOR=qemu-system-x86 CONSOLE=ttyS0 VERDICT_PORT=ttyS1
		QEMU=(qemu-system-x86_64 -cpu qemu64)
		VERDICT_DEVICE=(-serial chardev:verdict)
		# With a thread per CPU, even a stock kernel dies while it patches its code.
		THREADS=single
		;;
	*)
		die "unknown ARCH '$1'; choose x86_64"
		;;
	esac
}

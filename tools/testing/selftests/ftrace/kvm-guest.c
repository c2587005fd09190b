// SPDX-License-Identifier: GPL-2.0
/*
 * Runs a guest that counts, and fails a call at each of its exits: kvm-guest EXITS
 *
 * It ends with 0 if the guest has counted right, and with 4 on anything but x86-64.
 */
#include <err.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>

#ifdef __x86_64__
#include <linux/kvm.h>

#define PAGE		4096
/* A CPU begins 16 bytes below 4 GiB. */
#define LAST_PAGE	0xfffff000
#define FIRST_CODE	(PAGE - 16)

static int must(int result, const char *what)
{
	if (result < 0)
		err(1, "%s", what);
	return result;
}

static void *add_page(int machine, unsigned int slot, uint64_t address)
{
	void *page = mmap(NULL, PAGE, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	struct kvm_userspace_memory_region region = {
		.slot = slot, .guest_phys_addr = address, .memory_size = PAGE,
		.userspace_addr = (uintptr_t)page,
	};

	must(ioctl(machine, KVM_SET_USER_MEMORY_REGION, &region), "adding memory");
	return page;
}

int main(int argc, char **argv)
{
	/* It adds 1 to the first word 65,536 times, writes to a port, and begins again. */
	static const uint8_t code[] = {
		0x66, 0xff, 0x06, 0, 0, 0xe2, 0xf9, 0xe6, 0x10, 0xeb, 0xf5
	};
	int kvm = must(open("/dev/kvm", O_RDWR), "/dev/kvm");
	int machine = must(ioctl(kvm, KVM_CREATE_VM, 0), "making a machine");
	uint32_t *count = add_page(machine, 0, 0), exits;
	struct kvm_run *run;
	int cpu;

	memcpy(add_page(machine, 1, LAST_PAGE) + FIRST_CODE, code, sizeof(code));
	cpu = must(ioctl(machine, KVM_CREATE_VCPU, 0), "adding a CPU");
	run = mmap(NULL, PAGE, PROT_READ | PROT_WRITE, MAP_SHARED, cpu, 0);
	if (argc != 2 || run == MAP_FAILED)
		errx(2, "usage: kvm-guest EXITS");

	for (exits = 1; exits <= strtoul(argv[1], NULL, 10); exits++) {
		must(ioctl(cpu, KVM_RUN, 0), "running");
		if (run->exit_reason != KVM_EXIT_IO || *count != exits << 16)
			errx(1, "exit %u: reason %u, count %u", exits, run->exit_reason, *count);
		ioctl(cpu, _IO(KVMIO, 0xff), 0);
	}
	return 0;
}
#else
int main(void)
{
	errx(4, "there is no guest for this architecture");
}
#endif

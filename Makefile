# SPDX-License-Identifier: GPL-2.0
# The scripts in rig/ do the work, and read ARCH and the rest from the environment.

.PHONY: help demo test test-all shell apply series deb deb-command stable lint bench edit refresh

help:
	@echo 'make demo              find the cause of a real EINVAL in a patched kernel'
	@echo 'make test [T=name]     run the tests, or only those named'
	@echo 'make test-all          every row of rig/matrix, going on where it stopped'
	@echo 'make shell             a root shell in the patched kernel; FLAVOUR=server or wide for Debian 12'
	@echo 'make apply LINUX=dir   patch an unpacked 6.1.y, 6.12.y or 7.3.y tree in place'
	@echo 'make series OUT=dir    the project as numbered patches for git am'
	@echo 'make deb [CONFIG=file] Debian packages of the kernel and the command, in debs/'
	@echo '     MODULES=loaded    with only the modules that this machine has loaded'
	@echo 'make deb-command       the package of the command alone'
	@echo 'make stable            whether the series fits every stable update that Debian serves'
	@echo 'make lint              checkpatch, sparse, W=1, shellcheck, ruff and mypy'
	@echo 'make bench [B=name]    what tracing costs, here and in other kernels'
	@echo 'make edit, refresh     change patches/ in a git tree, and write it back'
	@echo
	@echo 'BASE=6.1 or BASE=7.3 chooses that kernel in place of 6.12.'
	@echo 'HALF=answer leaves the graph half out of apply and series, as 7.3 always does.'
	@echo 'All but apply install what they need from Debian 12 or 13, as root or with sudo.'
	@echo 'Sources and kernels stay in $$FGRAPH_CACHE, by default ~/.cache/fgraph.'

demo shell:
	@rig/vm/run $@

# The shell must not expand a pattern in T.
test:
	@set -f; rig/test $(T)

test-all:
	@set -f; rig/test --all $(T)

apply:
	@rig/tree/apply "$$LINUX"

series:
	@rig/tree/series "$$OUT"

deb:
	@rig/package/deb

deb-command:
	@rig/package/command

stable:
	@rig/tree/stable

lint:
	@rig/lint

bench:
	@bench/run $(B)

edit refresh:
	@rig/tree/queue $@

# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# More words, for the cases in which a process dies.

# Runs the function of deaths.py that is named after it.
# shellcheck disable=SC2034 # for the cases
DIE=(python3 -S /usr/local/cases/deaths.py)
ulimit -c 0

# last_death [NAME]: sets FINDING to the last death in ANSWER, or the last of a task of that name.
# shellcheck disable=SC2120 # the cases give one
last_death() {
	FINDING=$(awk -v name="${1:+^$1}" '
		/^[^ ]/ { keep = $0 ~ name "-[0-9]+: (killed by|exited with .* after) " }
		/^[^ ]/ && keep { text = "" } keep { text = text $0 "\n" } END { printf "%s", text }' <<<"$ANSWER")
}

# why_dead COMMAND...: as why, in the light mode, since a death has no chain of calls.
why_dead() {
	why --light -- "$@"
	last_death
}

# signal_victim SIGNAL...: a program named reaper sends each to the pid in ./victim, once that
# is written. The victim has to make ./survived before it gets another.
signal_victim() {
	rm -f victim survived
	[ -e reaper ] || cp /bin/bash reaper
	# shellcheck disable=SC2016 # the inner shell expands them
	./reaper -c 'until [ -s victim ]; do sleep 0.1; done
		kill -"$1" "$(<victim)"
		[ $# = 1 ] && exit
		until [ -e survived ]; do sleep 0.1; done
		kill -"$2" "$(<victim)"' - "$@" &
}

# deaths COUNT: so many are in the whole answer.
deaths() {
	expect "$1 deaths" test "$(grep -cE -- '-[0-9]+: (killed by|exited with .* after) ' <<<"$ANSWER")" = "$1"
}

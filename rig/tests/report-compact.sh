# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Part of "reports": compact records give the reports that the default ones give.

# all_reports FILE
all_reports() {
	report "$1" --tree && report "$1" --errors && report "$1" --top && report "$1" --folded &&
		report "$1" --flame - && report "$1" --perfetto -
}

# same_reports SCRIPT [OPTION...]
same_reports() {
	made "$@" && all_reports made.dat >default && made "$@" --compact && all_reports made.dat >compact &&
		diff -u default compact
}

# busy_script STEP: three tasks that change CPUs, in calls with thousands of callees, and hang in
# the end. The clock moves by less than STEP at a time, so often not at all.
busy_script() {
	awk -v step="$1" 'function say(what) { now += int(rand() * step); print now, pid, what }
	BEGIN {
		pid = 7
		for (i = 0; i < 40000; i++) {
			if (i % 11000 == 10999 || (i > 33000 && rand() < 0.01)) {
				now++; say("switch 0"); now++; from = pid; pid = 0
				say("cpu " int(rand() * 2)); say("switch " (from + 1) % 3 + 7); now++
				pid = (from + 1) % 3 + 7
			} else if (depth[pid] > 2 && rand() < 0.35 + depth[pid] / 25) {
				depth[pid]--; say("<")
			} else {
				say("> f" depth[pid]++ "_" int(rand() * 3))
			}
		}
		now++; say("switch 0")
	}'
}

compact_is_the_same() {
	local options

	for options in '' --no-sleep-time '--min-time 1000' '--clock boot --offset 3600000000000' \
		'--clock tsc2nsec --pace 2 --tsc2nsec'; do
		echo "$options"
		# shellcheck disable=SC2086 # options
		same_reports "$SLEEPER" $options || return
	done

	# It is longer than a short record holds, and then one task hangs and another exits.
	same_reports '0 7 > spin; 5000000 7 <; 5000020 7 > fsync; 5000030 7 > quick; 5000040 7 <; 5000120 7 > schedule
		5000130 7 switch 8; 5000140 8 > do_exit; 5000150 8 switch 0 X' --end 9000000 &&
		grep 'At the end, task-7 .* in fsync > schedule' compact &&
		same_reports "$(busy_script 5)" && same_reports "$(busy_script 1.1)"
}

compact_in_each_version() {
	made "$SLEEPER" --compact && in_each_version top_is <<<"$SLEEPER_TOP"
}

compact_says_what_it_lacks() {
	# A callee is lost, so its caller's own time is not known.
	made '0 7 > first; 5 7 <; 10 7 > a; 11 7 lose; 20 7 > b; 30 7 <; 31 7 keep; 40 7 <; 50 7 > last; 55 7 <' --compact &&
		top_is made.dat <<-EOF || return
			1 5 5 5 5 - first
			1 ? 30 30 30 - a
			1 5 5 5 5 - last
			$MARKS
			$NO_SWITCHES
			# Incomplete: lost 1 records that overran the buffer
		EOF

	# The task is still running.
	made '0 7 > a; 1 7 > b; 2 7 > c; 3 7 <' --compact && report made.dat |
		grep -x '# Incomplete: lost 2 calls that had not returned by the end' || return

	made "$SLEEPER" --compact --clock x86-tsc --pace 3 &&
		report made.dat --top | grep -E '^ +1 +\? +22030.000 .* \?  schedule' &&
		sed 's/ t _stext$/ t _other/' "$COMPACT_RECORDING" >baseless.dat &&
		fails 1 'no address for _stext' baseless.dat
}

cat >compact.txt <<'EOF'
# tracer: function_graph
 0)   1.000 us    |      lookup(); /* = -2 ENOENT */
 1)   4.000 us    |  other();
 0)               |  still in open()
 0)               |    still in walk [fs]()
 0)               |      still in schedule()
 0) # 1061.000 us |      schedule();
 0) # 1064.000 us |    } walk [fs](); /* = -2 ENOENT */
 0) # 1069.000 us |  } open(); /* = -2 ENOENT */
 0)   2.000 us    |    queue();
 0)               |  still in fsync()
 0)               |    still in schedule()
EOF

compact_text() {
	report compact.txt --errors | grep 'chain   open > walk > lookup$' && report compact.txt --top >out &&
		grep -E '^ +1 +5.000 +1069.000 .* open$' out && report compact.txt | grep '} /\* fsync has no return' &&
		report compact.txt --folded | grep -x '<CPU 0>;fsync;queue 2000' || return

	# Without its heading, the text may begin anywhere in a call.
	sed 1d compact.txt >cut.txt && report cut.txt --top | grep -E '^ +1 +\? +1069.000 .* open$' &&
		sed 's/|  */| /' compact.txt >flat.txt && fails 1 'without its indentation' flat.txt
}

check compact-same compact_is_the_same
check compact-versions compact_in_each_version
check compact-lacks compact_says_what_it_lacks
check compact-text compact_text

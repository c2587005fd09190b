# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Part of "reports": the figures of recordings that are made up, so that the right ones are known.

# made SCRIPT [OPTION...]: as made.dat
made() {
	"$TESTS/make-recording" "${@:2}" <<<"$1" >made.dat
}

# top_is FILE [ARGUMENT...]: --top, less its headings and any ".000", is the standard input.
top_is() {
	report "$@" --top >out || return
	diff -u <(sort) <(sed -E '/^# Tasks|off-CPU  function/d; s/\.000//g; s/ +/ /g; s/^ //' out | sort)
}

MARKS='# > is a lower bound, and ? is not known'
NO_SWITCHES='# Without sched_switch, self includes time off the CPU'

# It sleeps before "read", which has no part in that, and for 22 ms inside.
SLEEPER='0 7 > early; 5 7 <; 10 7 switch 0; 4000 0 switch 7
	5000 7 > read; 5010 7 > quick; 5015 7 <; 5100 7 > schedule
	5110 7 switch 0; 27110 0 switch 7; 27130 7 <; 27200 7 <'
SLEEPER_SLOW='1 30 22030 22030 22030 22000 schedule'
SLEEPER_TOP="$SLEEPER_SLOW
1 165 22200 22200 22200 22000 read
1 5 5 5 5 0 early
1 5 5 5 5 0 quick"

# in_each_version COMMAND...: on made.dat, and on what each trace-cmd converts that to.
in_each_version() {
	local expected file

	expected=$(cat)
	"$OLD_TRACE_CMD" convert -i made.dat -o made-3.1.dat --file-version 7 --compression zstd &&
		"$NEW_TRACE_CMD" convert -i made.dat -o made-3.3.dat --file-version 7 --compression zstd || return
	for file in made.dat made-3.1.dat made-3.3.dat; do
		echo $file
		"$@" $file <<<"$expected" || return
	done
}

clocks_in_nanoseconds() {
	local clock

	for clock in local 'boot --offset 3600000000000' 'mono --offset -4000000000' \
		'tsc2nsec --pace 2 --tsc2nsec' 'x86-tsc --pace 4 --offset 8000000000000 --tsc2nsec'; do
		echo "$clock"
		# shellcheck disable=SC2086 # options
		made "$SLEEPER" --clock $clock && in_each_version top_is <<<"$SLEEPER_TOP" || return
	done

	# A whole stamp has 59 bits, and the first record goes by its page's 64.
	made '0 7 > read; 10 7 switch 0; 90 0 switch 7; 95 7 <' --min-time 1 \
		--clock tai --offset 1800000000000000000 --absolute &&
		top_is made.dat <<<'1 15 95 95 95 80 read' || return

	# This clock gains 1 ms in the sleep, which is far more than the time on the CPU.
	made '0 7 > schedule; 10 7 switch 0; 10000010 0 switch 7; 10000020 7 <' --clock mono --pace 1.0001 &&
		top_is made.dat <<<'1 20.002 10000020 10000020 10000020 9999999.998 schedule' &&
		made "$SLEEPER" --no-sleep-time && report made.dat --top | grep -E ' 30.000 +30.000 .* 0.000  schedule'
}

clocks_in_ticks() {
	local clock

	for clock in 'x86-tsc --pace 3' 'uptime --pace 0.0000001' 'counter --pace 0' 'of-the-future --pace 1'; do
		echo "$clock"
		# shellcheck disable=SC2086 # options
		made "$SLEEPER" --clock $clock && report made.dat --top >out && cat out &&
			grep -E '^ +1 +\? +22030.000 .* \?  schedule' out && grep 'clock has no known unit' out || return
	done
	made "0 7 > first; 5 7 <; ${SLEEPER/0 7 > early; 5 7 <;/}" --clock x86-tsc --pace 3 --min-time 4 &&
		report made.dat --top | grep -E '^ +1 +\? +22030.000 .* \?  schedule' &&
		made '0 7 > early; 5 7 <; 20 7 > read; 30 7 > schedule; 40 7 switch 0; 90 0 switch 7; 95 7 <; 99 7 <' \
			--clock x86-tsc --pace 3 && report made.dat --top | grep -E ' 14.000 +79.000 .* \?  read'
}

# spans_are LIST: jq compares the numbers, since its versions print 1.000 in different ways.
spans_are() {
	jq -e --argjson wanted "$1" '[.traceEvents[] | select(.ph == "X") | .ts, .dur] == $wanted' out.json
}

open_calls_by_another_clock() {
	local script='0 7 > open; 10 7 > done; 30 7 <'

	made "$script" --clock boot --offset 3600000000000 && report made.dat --perfetto out.json &&
		spans_are '[5000010, 20, 5000000, 30]' &&
		made "$script" --clock x86-tsc --pace 3 && report made.dat --perfetto out.json &&
		spans_are '[5000010, 20, 5000010, 20]'
}

newer_entries() {
	local options

	for options in '--args 6' '--entry-id 12 --args 1' '--entry-id 12 --args 7'; do
		# shellcheck disable=SC2086 # options
		made "$SLEEPER" $options && top_is made.dat <<<"$SLEEPER_TOP" &&
			report made.dat | grep '| read() {' || return
	done
}

# 13 is a graph event that no kernel has, 99 has no format, and 274 is sched_wakeup.
strange_records() {
	made '0 7 > read; 1 7 event 13; 2 7 event 99; 3 7 event 274; 9 7 <; 10 7 > write; 11 7 event 274; 19 7 <' &&
		top_is made.dat <<-EOF
			1 ? 9 9 9 - read
			1 9 9 9 9 - write
			$MARKS
			$NO_SWITCHES
			# Incomplete: lost 2 records that fgraph does not understand
		EOF
}

sleep_under_a_threshold() {
	local options i script

	for options in '' --no-entries '--clock boot --offset 3600000000000'; do
		# shellcheck disable=SC2086 # options
		made "$SLEEPER" --min-time 1000 $options &&
			top_is made.dat <<<"$SLEEPER_SLOW"$'\n1 170 22200 22200 22200 22000 read' || return
	done

	# More sleeps than are kept apart, each too short for its own call to be recorded
	script='0 7 > read'
	for ((i = 1; i <= 3000; i++)); do
		script+=";${i}00 7 switch 0; ${i}90 0 switch 7"
	done
	made "$script; 300100 7 <" --min-time 1000 && top_is made.dat <<<'1 30100 300100 300100 300100 270000 read' || return

	# The first of them is before the call, and has been joined with the second.
	made "${script/0 7 > read;100 7 switch 0; 190 0 switch 7/100 7 switch 0; 190 0 switch 7; 195 7 > read}; 300100 7 <" \
		--min-time 1000 && report made.dat --top | grep -E '^ +1 +\? +299905.000 .* >2[0-6][0-9]{4}.000  read'
}

lost_records() {
	local lost='# Incomplete: lost 3 records that overran the buffer'

	# The entries are lost.
	made '0 7 > first; 5 7 <; 6 7 lose; 10 7 > a; 20 7 > b; 30 7 > c; 40 7 keep
		12030 7 <; 12040 7 <; 12050 7 <; 13000 7 > last; 13005 7 <' && top_is made.dat <<-EOF || return
			1 5 5 5 5 - first
			1 ? 12040 12040 12040 - a
			1 ? 12020 12020 12020 - b
			1 ? 12000 12000 12000 - c
			1 5 5 5 5 - last
			$MARKS
			$NO_SWITCHES
			$lost
		EOF
	[ "$(report made.dat --folded | awk '{ sum += $NF } END { print sum }')" = 12050000 ] || return

	# A callee and a sleep are lost. The task on the other CPU is not concerned.
	made '0 8 cpu 1; 0 8 > other; 0 7 cpu 0; 0 7 > a; 2 7 <; 3 7 switch 0; 4 0 switch 7; 10 7 > a; 11 7 lose
		20 7 > b; 30 7 event 274; 900 7 <; 901 7 keep; 1000 7 <; 1001 8 cpu 1; 1001 8 <' &&
		top_is made.dat <<-EOF || return
			2 >2 992 496 990 ? a
			1 1001 1001 1001 1001 0 other
			$MARKS
			$lost
		EOF

	# One call's return and the next one's entry are lost, so those that are left are no pair.
	made '0 7 > a; 1 7 lose; 10 7 <; 15 7 event 274; 500 7 > a; 501 7 keep; 520 7 <' &&
		report made.dat --top | grep -E '^ +2 +\? +>20.000 '
}

calls_that_never_return() {
	local script='0 7 > fsync; 10 7 <; 20 7 > fsync; 120 7 > schedule; 130 7 switch 8
		140 8 > do_exit; 150 8 switch 0 X' expected

	expected="2 >10 >3000010 >1500005 >3000000 >2999890 fsync
1 ? >2999900 >2999900 >2999900 >2999890 schedule
1 ? >10 >10 >10 ? do_exit
$MARKS
# At the end, task-7 had been for 2999900 us in fsync > schedule"
	made "$script" --end 3000020 && top_is made.dat <<<"$expected" &&
		made "$script; 3000020 0 event 274" --clock boot --offset 3600000000000 && top_is made.dat <<<"$expected" &&
		report made.dat --flame - | grep 'schedule: at least 2999900.000 us' &&
		report made.dat --min-time 2s | grep 'schedule(); /\* has no return'
}

folded_stacks() {
	made "$SLEEPER" && report made.dat --folded >out && diff - out <<-EOF || return
		task;early 5000
		task;read 165000
		task;read;quick 5000
		task;read;schedule 22030000
	EOF
	printf ' 0) a;b-1 | 1.000 us |  f();\nCPU:0 [LOST 4 EVENTS]\n' >odd.txt
	[ "$(report odd.txt --folded 2>err)" = 'a\x3bb;f 1000' ] && grep 'lost 4 records' err &&
		[ "$(report "$RECORDING" --folded | awk '{ sum += $NF } END { printf "%.3f", sum / 1000 }')" = \
			"$(report "$RECORDING" --flame - | sed -n 's/.*<title>all: \([0-9.]*\) us.*/\1/p')" ]
}

check clock-nanoseconds clocks_in_nanoseconds
check clock-ticks clocks_in_ticks
check clock-open-calls open_calls_by_another_clock
check newer-entries newer_entries
check strange-records strange_records
check threshold sleep_under_a_threshold
check lost-records lost_records
check never-returned calls_that_never_return
check folded folded_stacks

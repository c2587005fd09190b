# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The words that cases are written in. The expectations look at the last finding, which is
# the one that a user reads, unless they say otherwise.

# Runs the command after it as an ordinary user.
# shellcheck disable=SC2034 # for the cases
AS_USER=(setpriv --reuid=user --regid=user --clear-groups)

# Runs the Python after it, with the names in calls.py.
PYTHON=(python3 -Sc 'import sys; sys.path[0] = "/usr/local/cases"; from calls import *; exec(sys.argv[1])')

begin_case() {
	expectations=0 misses=0 undo=:
	trap 'set +e; eval "$undo"' EXIT
	trap 'echo "cannot set the case up: $BASH_COMMAND"; exit 2' ERR
	set -E
	ip link set lo up
}

end_case() {
	[ "$expectations" != 0 ] || exit 2
	exit $((misses > 0))
}

# at_end COMMAND: the last one given runs first.
at_end() {
	undo="$1; $undo"
}

# set_sysctl NAME VALUE: for the length of the case.
set_sysctl() {
	local file=/proc/sys/${1//.//}

	at_end "echo '$(<"$file")' >$file"
	echo "$2" >"$file"
}

# new_cgroup CONTROLLER...: sets CGROUP to a new cgroup that has these controllers.
new_cgroup() {
	local name

	for name; do
		echo "+$name" >/sys/fs/cgroup/cgroup.subtree_control
		at_end "echo -$name >/sys/fs/cgroup/cgroup.subtree_control"
	done
	CGROUP=/sys/fs/cgroup/case-$$
	mkdir "$CGROUP"
	at_end remove_cgroup
}

# new_service NAME: sets IN_SERVICE, which runs the command after it in a cgroup like systemd's.
new_service() {
	# shellcheck disable=SC2119 # it needs no controller
	new_cgroup
	mkdir "$CGROUP/$1.service"
	# shellcheck disable=SC2016,SC2034 # for the cases, and the inner shell expands them
	IN_SERVICE=(sh -c 'echo 0 >"$0" && exec "$@"' "$CGROUP/$1.service/cgroup.procs")
}

remove_cgroup() {
	echo 1 >"$CGROUP/cgroup.kill"
	while grep -q 'populated 1' "$CGROUP/cgroup.events"; do
		sleep 0.1
	done
	find "$CGROUP" -depth -type d -delete
}

# new_loop SIZE [LOSETUP_OPTION...]: sets LOOP to a block device over the new file ./disk.
new_loop() {
	truncate -s "$1" disk
	LOOP=$(losetup --find --show "${@:2}" disk)
	at_end "losetup -d $LOOP"
}

# new_unused_loop SIZE: the same for io.max. A device's writeback stays with the cgroup that first
# wrote to it, so the next free one is removed (LOOP_CTL_REMOVE) and made anew.
new_unused_loop() {
	local free

	free=$(losetup --find)
	"${PYTHON[@]}" "call('ioctl', os.open('/dev/loop-control', os.O_RDWR), 0x4C81, ${free#/dev/loop})"
	new_loop "$1"
}

# new_filesystem DIR SIZE MKFS_COMMAND...: mounts it on the new DIR, and sets LOOP.
new_filesystem() {
	new_loop "$2"
	"${@:3}" "$LOOP" >/dev/null
	mkdir "$1"
	mount "$LOOP" "$1"
	at_end "umount $1"
}

# new_tmpfs DIR [OPTIONS]
new_tmpfs() {
	mkdir "$1"
	mount -t tmpfs -o "${2:-rw}" tmpfs "$1"
}

# new_link NAME [ADDRESS]: a dummy interface that is up.
new_link() {
	ip link add "$1" up type dummy
	[ $# = 1 ] || ip address add "$2" dev "$1"
}

# new_peer: a new network namespace, in which "${IN_PEER[@]}" runs a command. A veth leads from
# 10.9.0.1 on "here" to 10.9.0.2 on its "there".
new_peer() {
	touch peer
	unshare --net=peer true
	IN_PEER=(nsenter "--net=$PWD/peer")
	ip link add here up type veth peer name there netns "$PWD/peer"
	ip address add 10.9.0.1/24 dev here
	"${IN_PEER[@]}" ip -batch - <<<$'link set lo up\nlink set there up\naddress add 10.9.0.2/24 dev there'
}

# firewall HOOK RULES: prints for nft a table "wall" with a chain "gate" at that hook.
firewall() {
	echo "table ip wall { chain gate { type filter hook $1 priority 0; $2; }; }"
}

# by_base TEXT_IN_6.1 TEXT_IN_6.12 [TEXT_IN_7.3]: where the kernel's source differs.
by_base() {
	case $(uname -r) in
	6.1.*) echo "$1" ;;
	6.*) echo "$2" ;;
	*) echo "${3-$2}" ;;
	esac
}

# on_newest TEXT ELSEWHERE: where only the newest kernel's source differs.
on_newest() {
	by_base "$2" "$2" "$1"
}

# wait_until COMMAND...
wait_until() {
	until "$@"; do
		sleep 0.1
	done
}

listening_on() {
	grep -q "$(printf ':%04X 0*:0000 0A' "$1")" /proc/net/tcp
}

# runs PID NAME
runs() {
	[ "$(<"/proc/$1/comm")" = "$2" ]
}

# why [OPTION... --] COMMAND...: sets ANSWER to all that was printed, and FINDING.
why() {
	local line heading='^[^ ].*-[0-9]+: .* = -[0-9]+ E[A-Z0-9]+'

	[[ $1 = -* ]] || set -- -- "$@"
	# A pipe would stay open in a daemon that the command left.
	fgraph why "$@" >.answer 2>&1 || :
	ANSWER=$(<.answer) FINDING=
	echo "$ANSWER"
	while IFS= read -r line; do
		if [[ $line =~ $heading ]]; then
			FINDING=$line
		elif [[ -n $FINDING && $line = ' '* ]]; then
			FINDING+=$'\n'$line
		fi
	done <<<"$ANSWER"
	! matches "$ANSWER" '> +failure_[a-z_]+ >|^ +failure_[a-z_]+ >' ||
		expect "no hook of the tracer's own in a chain" false
}

# expect WHAT COMMAND...
expect() {
	expectations=$((expectations + 1))
	"${@:2}" && return
	misses=$((misses + 1))
	echo "expected $1"
}

matches() {
	grep -qE -- "$2" <<<"$1"
}

not() {
	! "$@"
}

# has_check ROWS FILE TEXT
has_check() {
	local label place text

	while read -r label place text; do
		[[ $label = check && $place = "$2":[0-9]* && $text = *"$3"* ]] && return
	done <<<"$1"
	return 1
}

# fails_with ERRNO [CALL]: CALL is a regular expression.
fails_with() {
	expect "${2:-a call} to fail with $1" matches "${FINDING%%$'\n'*}" "${2:+: ($2)\\(.*} = -[0-9]+ $1\\b"
}

# check FILE TEXT: a check in that file has that text in its condition.
check() {
	expect "a check in $1: $2" has_check "$FINDING" "$@"
}

# no_check FILE TEXT: it is not blamed, though it may be among what was given.
no_check() {
	expect 'a finding' test -n "$FINDING"
	expect "no check in $1: $2" \
		not has_check "$(awk -F '  [(]given ' '{ print $1 }' <<<"$FINDING")" "$@"
}

# shows REGEX
shows() {
	expect "a line like: $1" matches "$FINDING" "$1"
}

# fact LABEL REGEX
fact() {
	shows "^ +$1 +.*($2)"
}

# tells REGEX: a row says so, other than the call itself and those that quote the kernel's source.
tells() {
	expect "to be told: $1" matches \
		"$(awk 'NR > 1 && /^  [a-z]/ && $1 !~ /^(chain|origin|check|path|place)$/' <<<"$FINDING")" "$1"
}

# no_fact LABEL
no_fact() {
	expect 'a finding' test -n "$FINDING"
	expect "no row '$1'" not matches "$FINDING" "^ +$1 "
}

# says REGEX: in the whole answer.
says() {
	expect "a line like: $1" matches "$ANSWER" "$1"
}

# never_shows REGEX: in the whole answer.
never_shows() {
	expect 'an answer' test -n "$ANSWER"
	expect "no line like: $1" not matches "$ANSWER" "$1"
}

# at_most_lines COUNT: in the whole answer, with what the command printed.
at_most_lines() {
	expect "at most $1 lines" test "$(wc -l <<<"$ANSWER")" -le "$1"
}

# slow ARGUMENT...: as why, for `fgraph slow`.
slow() {
	# Python's first start waits for the disk and for entropy, which could outrank the case.
	"${PYTHON[@]}" pass
	fgraph slow "$@" >.answer 2>&1 || :
	read_slow_answer
}

read_slow_answer() {
	ANSWER=$(<.answer)
	FINDING=$(awk '/^[^ #].*-[0-9]+: / { text = "" } { text = text $0 "\n" }
		END { printf "%s", text }' .answer)
	echo "$ANSWER"
}

# mostly LABEL MS [MOST_MS]: the finding's first part has that label, and is within 10% of MS.
# A busy host can stretch what was planted, so it can also be as long as MOST_MS.
mostly() {
	local time

	time=$(grep -E -m 1 '^  [a-zA-Z ]{10} *[0-9.]+ m?s\b' <<<"$FINDING" |
		awk -v label="$1" '$1 == label { printf "%d", $3 == "s" ? $2 * 1000 : $2 }')
	expect "'$1' first, for about $2 ms" test "${time:-0}" -ge $(($2 * 9 / 10)) -a \
		\( "${time:-0}" -le $(($2 * 11 / 10)) -o "${time:-0}" -le "${3:-0}" \)
}

# new_delayed_disk: sets DELAYED to a new device of 64 MiB, which is quick until delay_disk.
new_delayed_disk() {
	new_loop 64M
	dmsetup create --noudevsync "case-$$" --table "0 131072 delay $LOOP 0 0"
	at_end "dmsetup remove --noudevsync case-$$"
	DELAYED=/dev/$(dmsetup info -c --noheadings -o blkdevname "case-$$")
}

# delay_disk READ_MS WRITE_MS
delay_disk() {
	dmsetup reload "case-$$" --table "0 131072 delay $LOOP 0 $1 $LOOP 0 $2"
	dmsetup resume --noudevsync --nolockfs "case-$$"
}

# sleeps_in PID FUNCTION
sleeps_in() {
	grep -q "$2" "/proc/$1/stack"
}

# start_why OPTION...: trace in the background, until stop_why.
start_why() {
	: >.messages
	fgraph why "$@" >.answer 2>.messages &
	TRACER=$!
	wait_until grep -q tracing .messages
}

# stop_why: sets ANSWER, without fgraph's messages.
stop_why() {
	kill "$TRACER"
	wait "$TRACER"
	ANSWER=$(<.answer)
	echo "$ANSWER"
}

# answers COMMAND...: sets ANSWER to its output.
answers() {
	ANSWER=$("$@" | tee .answer)
	echo "$ANSWER"
}

# json_has FILTER: jq finds that true of the answer.
json_has() {
	expect "JSON with $1" jq -e "$1" .answer
}

# new_history: an empty history, for the length of the case.
new_history() {
	at_end 'fgraph history off'
	fgraph history on
	fgraph history clear
}

# in_cgroup DIRECTORY COMMAND...
in_cgroup() {
	# shellcheck disable=SC2016 # the inner shell expands them
	sh -c 'echo 0 >"$0/cgroup.procs" && exec "$@"' "$@"
}

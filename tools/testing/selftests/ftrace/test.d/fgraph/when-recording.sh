#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# For trace-cmd record: run a command once BUFFERS readers per CPU wait for data.
#
#   when-recording.sh BUFFERS COMMAND...
#
# trace-cmd does not wait for its readers to start, and one that is told to stop
# before it has started leaves its buffer unread.
readers=$(($1 * $(grep -c ^processor /proc/cpuinfo)))
shift

waiting() {
	for pid in $(pidof trace-cmd); do
		find "/proc/$pid/fd" -type l -exec readlink {} \; | grep -q trace_pipe_raw &&
			grep '^State:.S' "/proc/$pid/status"
	done | wc -l
}

for _ in $(seq 300); do
	[ "$(waiting)" -lt $readers ] || exec "$@"
	sleep 0.1
done
echo "trace-cmd's readers did not start" >&2
exit 1

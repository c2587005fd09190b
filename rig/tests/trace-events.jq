# SPDX-License-Identifier: GPL-2.0
# True if the input keeps the Trace Event format's rules for complete and metadata events.
def nanoseconds: . * 1000 | round;

# On one thread, two events are apart or one is inside the other.
def nest:
	map({ from: (.ts | nanoseconds), to: ((.ts | nanoseconds) + (.dur | nanoseconds)) })
	| sort_by(.from, -.to)
	| reduce .[] as $event ({ open: [], good: true };
		.open |= map(select(. > $event.from))
		| .good = (.good and all(.open[]; . >= $event.to))
		| .open += [$event.to])
	| .good;

(.displayTimeUnit | . == "ns" or . == "ms") and
(.traceEvents | length > 0 and
	all(.[]; (.name | type) == "string" and (.pid | type) == "number" and (.tid | type) == "number") and
	all(.[]; (.ph == "X" and (.ts | type) == "number" and .dur >= 0 and (.cat | type) == "string") or
		(.ph == "M" and (.name | test("^(process|thread)_name$")) and (.args.name | type) == "string")) and
	(map(select(.ph == "X")) | group_by(.tid) | all(.[]; nest)) and
	(map(select(.ph == "X").tid) - map(select(.name == "thread_name").tid) == []))

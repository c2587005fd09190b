# SPDX-License-Identifier: GPL-2.0
# From our trace or from "strace -f": "PID call(arguments) = result", one line for
# each call, in the order of their entries. A return that has no entry is an "orphan".
/^#/ { next }
{
	if (match($0, /-[0-9]+ +\[[0-9]+\] [^ ]+ +[0-9]+\.[0-9]+: /)) {
		pid = substr($0, RSTART + 1) + 0
		text = substr($0, RSTART + RLENGTH)
		sub(/ <[0-9]+\.[0-9]+ us>$/, "", text)
	} else {
		pid = $1
		text = $0
		sub(/^[0-9]+ +/, "", text)
	}

	if (match(text, /^<\.\.\. [a-z_0-9]+ resumed>/)) {
		name = substr(text, 6, RLENGTH - 14)
		text = substr(text, RLENGTH + 1)

		# A thread that executes ends the call under its leader's pid.
		n = name == "execve" && !((pid, name) in pending) ? executing : pending[pid, name]
		delete pending[pid, name]
		if (!n)
			line[n = ++count] = pid " orphan " name
		else if (sub(/^ \(/, "(", text))
			line[n] = pid " " name	# ours repeats arguments that it could not read
	} else if (match(text, /^[a-z_0-9]+\(/)) {
		name = substr(text, 1, RLENGTH - 1)
		line[n = ++count] = pid " "
	} else {
		next
	}

	if (sub(/ <unfinished \.\.\.>$/, "", text)) {
		pending[pid, name] = n
		if (name == "execve")
			executing = n
	}
	line[n] = line[n] text
}
END {
	for (n = 1; n <= count; n++)
		print line[n]
}

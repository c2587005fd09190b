# SPDX-License-Identifier: GPL-2.0
# compare.awk STRACE OURS, both from join.awk: prints where they disagree on a
# task's calls, their strings, their flags or their results, and then how many
# calls agree. Comparing begins with the last execve of the first task.

function result(text) {
	sub(/.*\) += /, "", text)
	sub(/^(-[0-9]+|\?) E/, "E", text)
	sub(/ .*/, "", text)
	# strace has small results in hex where they are flags.
	return text ~ /^0x[0-9a-f]+$/ && length(text) < 9 ? hex(substr(text, 3)) : text
}

function hex(digits, value, i) {
	for (i = 1; i <= length(digits); i++)
		value = 16 * value + index("0123456789abcdef", substr(digits, i, 1)) - 1
	return value ""
}

# The strings and the constants among the arguments; with "top", not those in
# structures and lists, of which strace decodes more.
function words(text, found, top, depth, word) {
	split("", found)
	sub(/\) += [^=]*$/, "", text)
	sub(/^[^(]*\(/, "", text)
	gsub(/ \/\* [A-Z_]+\?\?+ \*\//, "", text)
	while (match(text, /"([^"\\]|\\.)*"|[][{}]|[A-Za-z_0-9]+/)) {
		word = substr(text, RSTART, RLENGTH)
		text = substr(text, RSTART + RLENGTH)
		if (word == "{" || word == "[")
			depth++
		else if (word == "}" || word == "]")
			depth--
		else if (word ~ /^("|[A-Z_][A-Z_0-9]+$)/ && word != "NULL" && !(top && depth))
			found[word]
	}
}

function differ(why, theirs, ours) {
	print why ":\n  strace: " theirs "\n  ours:   " ours
}

function compare(theirs, ours, name, word) {
	name = substr(ours, 1, index(ours, "(") - 1)
	if (index(theirs, name "(") != 1)
		return differ("the call", theirs, ours)
	if (result(theirs) != result(ours))
		return differ("the result", theirs, ours)

	words(theirs, a)
	words(ours, b)
	# Other tests check ours where strace has a number for a name, or hex for a string.
	for (word in b)
		if (!(word in a) && theirs !~ /\|0x[0-9a-f]+[,)]|SCHED_\?\?\?|"\\x/)
			return differ("only ours has " word, theirs, ours)

	if (name ~ COMMANDS && match(theirs, /[( ][A-Z_][A-Z_0-9]+[ ,|()]/)) {
		word = substr(theirs, RSTART + 1, RLENGTH - 2)
		if (!(word in b) && word != "NULL")
			return differ("only strace has the command " word, theirs, ours)
	}

	# The manual lists these: what the kernel writes, and a command's own arguments.
	words(theirs, a, "top")
	for (word in a)
		if (!(word in b) && word !~ /^"\\x/ && name !~ (word ~ /^"/ ? OUTPUTS : COMMANDS))
			return differ("only strace has " word, theirs, ours)
	agreed++
}

BEGIN {
	OUTPUTS = "^(read|pread64|readlink|readlinkat|getcwd|getrandom|recvfrom|prctl)$"
	COMMANDS = "^(ioctl|prctl|futex|futex_time64|fcntl|fcntl64)$"
}
FNR == 1 { side++; first = $1 }
{
	pid = $1
	sub(/^[0-9]+ /, "")
	if (pid == first && /^execve\(.* = 0$/)
		count[side, pid] = 0
	call[side, pid, ++count[side, pid]] = $0
	pids[pid]
}
END {
	for (pid in pids) {
		if (count[1, pid] != count[2, pid])
			differ("the number of calls", count[1, pid], count[2, pid])
		for (n = 1; n <= count[1, pid] && n <= count[2, pid]; n++)
			compare(call[1, pid, n], call[2, pid, n])
	}
	print agreed + 0
}

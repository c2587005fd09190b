# SPDX-License-Identifier: GPL-2.0
# verdict.awk corpus full chains origins: print what is amiss with any case.

# A function's name, without a clone's suffix or a system call's prefix
function plain(name) {
	sub(/\..*/, "", name)
	sub(/^__[a-z0-9]+_sys_/, "sys_", name)
	return name
}

FILENAME == "corpus" { cases[$1] = $0 }
FILENAME == "full" && $2 == "ran" { ran[$1, plain($3)] }
FILENAME == "full" && $2 == "chain" { full[$1] = full[$1] $0 }
FILENAME == "chains" && $2 == "chain" { chain[$1] = chain[$1] $0; origin[$1] = "-" $3 " " plain($NF) }
FILENAME == "origins" && NF == 1 { name = $1 }
FILENAME == "origins" && NF == 2 { named[name] = named[name] $1 " " plain($2) }

END {
	for (name in cases) {
		# The first of the candidates that has not been inlined
		count = split(cases[name], word)
		for (i = 3; i < count && !((name, word[i]) in ran); i++)
			;
		expected = "-" word[2] " " word[i]

		if (origin[name] != expected)
			print name ": funcgraph-errors says '" origin[name] "', not '" expected "'"
		if (named[name] != expected)
			print name ": syscall-origin says '" named[name] "', not '" expected "'"
		if (chain[name] != full[name])
			print "'" chain[name] "', but the full trace gives '" full[name] "'"
	}
}

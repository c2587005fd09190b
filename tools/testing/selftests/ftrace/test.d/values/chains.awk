# SPDX-License-Identifier: GPL-2.0
# Work out the error chains in a graph with return values, as the manual defines
# them. For each "case NAME" marker, prints
#
#   NAME chain ERRNO ROOT ... ORIGIN     for each root that fails
#   NAME ran FUNCTION                    for each function
#
# With -v whole=1 it is a full trace, which has echoes in it; with -v typed=1 too,
# its values are typed, but for the clones'.

# The errno that a line shows, or 0. An unsigned long is in hex.
function error_in(line,    word, i, n) {
	if (!match(line, /[^ ] = [^ ]+/))
		return 0
	word = substr(line, RSTART + 4, RLENGTH - 4)
	if (word ~ /^-[0-9]+$/)
		return -word <= 4095 ? -word : 0
	if (word !~ /^0xfffff(ffffffff)?[0-9a-f][0-9a-f][0-9a-f]$/)
		return 0
	for (i = length(word) - 2; i <= length(word); i++)
		n = n * 16 + index("0123456789abcdef", substr(word, i, 1)) - 1
	return n ? 4096 - n : 0
}

function enter(function_name) {
	if (!interrupt && function_name ~ INTERRUPT)
		interrupt = depth + 1
	if (!interrupt) {
		has_callees[depth] = 1
		ran[function_name]
	}
	depth++
	names[depth] = function_name
	has_callees[depth] = last_error[depth] = 0
	call[depth] = ++calls
}

# chain[C, E]: the chain of call C's last callee that failed with E
function leave(line,    error, links) {
	error = error_in(line)
	if (interrupt) {
		if (interrupt == depth)
			interrupt = 0
	} else if (error && (!whole || has_callees[depth] || last_error[depth - 1] != error)) {
		links = names[depth]
		if ((call[depth], error) in chain)
			links = links " " chain[call[depth], error]
		if (depth == 1)
			print name, "chain", error, links
		else
			chain[call[depth - 1], error] = links
		last_error[depth - 1] = depth > 1 ? error : 0
	} else if (!error && typed && line ~ / = / && names[depth] !~ /\./) {
		last_error[depth - 1] = 0
	}
	depth--
}

function end_case(    function_name) {
	for (function_name in ran)
		print name, "ran", function_name
	split("", ran)
	depth = interrupt = 0
}

BEGIN {
	INTERRUPT = "^(irq_enter|irq_exit|__sysvec_|__common_interrupt|do_interrupt_handler|" \
		"generic_handle_arch_irq|.*irqentry_exit|.*preempt_schedule_irq)"
}

/^#/ || !sub(/^[^|]*\| +/, "") { next }
/^\/\* case / { end_case(); name = $3; next }
!name { next }
/^[a-z_A-Z][^ ]*\(\)/ { enter(substr($1, 1, index($1, "(") - 1)) }
depth && (/^\}/ || /\(\);/) { leave($0) }
END { end_case() }

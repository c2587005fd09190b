#!/usr/bin/env perl
# SPDX-License-Identifier: GPL-2.0
#
# Print each parameter that is declared "const char __user *" in these folders, as the
# sorted C strings "function parameter". GCC leaves __user out of the debug information.
#
#   user_strings.pl FOLDER...
use strict;
use warnings;

my $not_code = qr{"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|/\*.*?\*/|//[^\n]*}s;
my $parentheses = qr/(\((?:[^(){};]++|(?-1))*+\))/;
my $annotations = qr/(?:\s*__\w+(?:\([^{};]*?\))?)*/;
my %found;

# The name in a declaration, if that is of a user's string
sub user_string {
	my ($declaration) = @_;

	return unless $declaration =~ s/\b__user\b//;
	return $declaration =~ /\b(?:const\s+char|char\s+const)\b[\s*]*(?:const\s+)?(\w+)/;
}

sub scan {
	my ($text) = @_;

	$text =~ s/$not_code/ /g;
	while ($text =~ /\b(\w++)\s*$parentheses(?=$annotations\s*\{)/g) {
		my ($function, $list) = ($1, $2);

		next unless $list =~ /__user/;
		# These macros take the call's name, and then a type and a name by turns.
		if ($function =~ /^(COMPAT_)?SYSCALL_DEFINE\d$/) {
			$function = $1 ? '__do_compat_sys_' : '__do_sys_';
			$function .= $1 if $list =~ s/^\(\s*(\w+)\s*,//;
			$list =~ s/,([^,]*,?)/ $1/g;
		}
		$found{"$function $_"} = 1 for map { user_string($_) } split(/,/, $list);
	}
}

open(my $files, '-|', 'grep', '-RlF', '--include=*.[ch]', '__user', @ARGV) or die "grep: $!\n";
chomp(my @paths = <$files>);
close($files) or die "$0: cannot search the source\n";

for my $path (@paths) {
	open(my $file, '<', $path) or die "$path: $!\n";
	scan(do { local $/; <$file> });
}
print qq{"$_",\n} for sort keys %found;

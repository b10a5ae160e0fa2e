# Counts the words of generated lines, inverts the index, and drops half of it in each pass.
use strict;
use warnings;

srand($ENV{SEED} // 1);
my @words = map { join '', map { chr(97 + int rand 26) } 0 .. 2 + int rand 9 } 1 .. 30_000;

my %lines_of;
for my $pass (1 .. 2) {
    my @lines = map { join ' ', map { $words[ rand() * rand() * @words ] } 0 .. 3 + int rand 12 } 1 .. 12_000;
    for my $number (0 .. $#lines) {
        push @{ $lines_of{$_} }, "$pass:$number" for split ' ', $lines[$number];
    }
    my @ranked = sort keys %lines_of;
    print scalar(@ranked), ' ', length(join ',', map { @{ $lines_of{$_} } } @ranked), "\n";
    delete @lines_of{ grep { rand() < 0.5 } @ranked };
}

#!/usr/bin/perl
# Prints the library as one C file.
#
#   amalgamate.pl SRCDIR SOURCE... --malloc SOURCE...
#
# The project's headers are included in place. Whatever the files share becomes static, and a name
# that is one file's own gets that file's name as a prefix if any other file has it too.
# Declarations are found by their brackets alone, so one that a macro makes is not seen.
use strict;
use warnings;

my ($root, @arguments) = @ARGV;
die "usage: amalgamate.pl SRCDIR SOURCE... --malloc SOURCE...\n" unless @arguments;

my $identifier = qr/\b[A-Za-z_]\w*/;
my $prose = qr{/\*.*?\*/|//[^\n]*|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'}s;
my $directive = qr/^\#(?:\\\n|[^\n])*/m;
my $parentheses = qr/(\((?:[^()]++|(?-1))*\))/;
my $braces = qr/(\{(?:[^{}]++|(?-1))*\})/;
my $attributes = qr/\[\[[^]]*\]\]/;

my %text;     # by path
my %owners;   # by name at file scope, the paths that claim it; a tag's name is "tag NAME"
my %defined;  # the names that some source defines for other files

sub header_path {
    my ($includer, $name) = @_;
    my @places = ($includer =~ s{/[^/]*$}{}r, 'include', 'lib', 'packaging/unconfigured');
    my ($path) = grep { -f "$root/$_" } map { "$_/$name" } @places;
    return $path;
}

sub load {
    my ($path) = @_;
    return if !$path || exists $text{$path};
    open my $file, '<', "$root/$path" or die "amalgamate.pl: $path: $!\n";
    $text{$path} = do { local $/; <$file> };
    load(header_path($path, $_)) for $text{$path} =~ /^#include ["<]([^">]+)/mg;
    return;
}

# Blanks what matches, and keeps every offset.
sub blank {
    my ($code, $pattern) = @_;
    return $code =~ s/$pattern/' ' x length $&/ger;
}

sub bare_code {
    my ($path) = @_;
    my $cxx = qr/^#ifdef __cplusplus\n.*?^#e\w+|\bSNUG_(?:BEGIN|END)_DECLS\b/ms;
    my $macro_call = qr/^[A-Z][A-Z_]*$parentheses(?=\n[^{])/m;
    return blank(blank($text{$path}, $prose), qr/$cxx|$directive|$macro_call/);
}

# Each has `start` and `end` offsets, `head` (its words up to the name), `name` and `is_definition`.
sub declarations {
    my ($path) = @_;
    my $bare = bare_code($path);
    my $attribute = qr/$attributes|\b(?:__attribute__|__asm__|_Alignas|alignas)\s*$parentheses/;
    my $code = blank($bare, qr/$attribute|\b[A-Z][A-Z_]*$parentheses(?=\s+\w)/);
    my @found;
    my $function = qr/(?:[^;{(=]++|$parentheses(?!\s*\{))*+$parentheses\s*$braces/;
    while ($code =~ /\G\s*($function|(?:[^;{]++|$braces)*+;)/gc) {
        my ($start, $end, $whole) = ($-[0], $+[0], $1);
        $start += length((substr($bare, $start, $end - $start) =~ /^(\s*)/)[0]);
        my $outline = blank($whole, qr/$braces|\b(?:_Atomic|typeof)\s*$parentheses/);
        $outline =~ s/\(\s*\*/ */;
        my ($head, $name, $next) = $outline =~ /^([^(\[=;)]*)($identifier)\s*([(\[=;)])/ or next;
        next if $head =~ /^\s*$|\b(?:struct|union|enum)\s*$/ && $whole !~ /\}\s*$name\b/;
        push @found, {
            start => $start, end => $end, head => $head, name => $name,
            is_definition => $next eq '(' ? scalar($whole =~ /\}$/) : $head !~ /\bextern\b/,
        };
    }
    die "amalgamate.pl: $path: cannot read the declaration at offset ", pos($code) // 0, "\n"
        if $code =~ /\G\s*\S/gc;
    return @found;
}

sub is_local {
    my ($declaration) = @_;
    return $declaration->{head} =~ /\b(?:static|constexpr|typedef|SNUG_FAST)\b/;
}

# A weak definition stands in for another object's, so it must stay global.
sub is_weak {
    my ($path, $declaration) = @_;
    return substr($text{$path}, $declaration->{start}) =~ /\A\[\[gnu::weak\b/;
}

sub claim_names {
    my ($path) = @_;
    my $outside_functions = blank(bare_code($path), qr/\)\s*$braces/);
    my @names = map { "tag $_" } $outside_functions =~ /\b(?:struct|union|enum)\s+(\w+)\s*\{/g;
    push @names, /[{,]\s*($identifier)/g
        for map { blank($_, $parentheses) } $outside_functions =~ /\benum\b[\w\s]*(\{[^}]*\})/g;
    push @names, $text{$path} =~ /^#define ([A-Za-z]\w*)/mg;
    for my $declaration (declarations($path)) {
        if (is_local($declaration)) {
            push @names, $declaration->{name};
        } elsif ($declaration->{is_definition}) {
            $defined{$declaration->{name}} = 1;
        }
    }
    $owners{$_}{$path} = 1 for @names;
    return;
}

# Members keep their names: those after . or ->, and those that a struct or union declares.
sub rename_in {
    my ($path, $claim) = @_;
    my ($is_tag, $name) = $claim =~ /^(tag )?(\w+)$/;
    my $prefix = $path =~ s{^lib/|\.c$}{}gr =~ s/\W/_/gr;
    my $code = blank(blank($text{$path}, $prose), qr/^#include.*/m);
    my $members = ' ' x length $code;
    substr($members, $-[0], length $&) = $& while $code =~ /\b(?:struct|union)[\w\s]*$braces/g;

    my @offsets;
    while ($code =~ /(\.|->|\b(?:struct|union|enum)\s+)?\b($name)\b/g) {
        my ($before, $offset) = ($1 // '', $-[2]);
        my $is_member = $before =~ /[.>]/ || substr($members, $offset) =~ /^$name(?:[;,\[]|\)\(| :)/;
        push @offsets, $offset if $before =~ /^\w/ ? $is_tag : !$is_tag && !$is_member;
    }
    substr($text{$path}, $_, 0) = "${prefix}_" for reverse @offsets;
    return;
}

sub separate_names {
    for my $name (sort keys %owners) {
        my @paths = sort keys %{$owners{$name}};
        next if @paths == 1 && !$defined{$name};
        my @headers = grep { /\.h$/ } @paths;
        die "amalgamate.pl: $name is defined in both $headers[0] and $headers[1]: rename one\n"
            if @headers > 1;
        rename_in($_, $name) for grep { /\.c$/ } @paths;
    }
    return;
}

# State that the public headers' inline functions read is hidden rather than static.
sub hide_internals {
    my (%is_public, %is_inlined, %is_extern);
    for my $path (keys %text) {
        for my $declaration (declarations($path)) {
            my $name = $declaration->{name};
            $is_extern{$name} = 1 if $declaration->{head} =~ /\bextern\b/;
            if ($name =~ /^snug_private_/) {
                $is_inlined{$name} = 1 if $path =~ m{^include/};
            } elsif ($declaration->{head} =~ /\bSNUG_API\b/ || is_weak($path, $declaration)) {
                $is_public{$name} = 1;
            }
        }
    }
    for my $path (keys %text) {
        for my $declaration (reverse declarations($path)) {
            my ($name, $start, $end) = @$declaration{qw(name start end)};
            next if is_local($declaration) || !$defined{$name} || $is_public{$name};
            my $code = substr($text{$path}, $start, $end - $start);
            $code =~ s/\A([^=;{]*?)\b(?:SNUG_API|PROCESS_WIDE) /$1/;
            if ($is_inlined{$name}) {
                $code =~ s/\A(?:$attributes\s*)?\K/__attribute__((visibility("hidden"))) /;
            } elsif ($code =~ /\ASNUG_THREAD_LOCAL [^=]*\z/ && $is_extern{$name}) {
                $code = '';    # Its declaration, made static, is the one definition that C allows.
            } else {
                $code =~ s/\A(?:\[\[gnu::visibility\("hidden"\)\]\] )?(?:extern )?//;
                $code =~ s/\A(?:$attributes\s*)?\K/[[maybe_unused]] static /;
            }
            substr($text{$path}, $start, $end - $start) = $code;
        }
    }
    return;
}

my %is_included;

# A header that is included under a condition may be needed again; its guard sees to the rest.
sub expand {
    my ($path, $is_conditional) = @_;
    return '' if $is_included{$path};
    $is_included{$path} = 1 unless $is_conditional;
    my $depth = $text{$path} =~ /^#ifndef (\w+_H)\n#define \1$/m ? -1 : 0;
    my $output = "/* ---- $path ---- */\n";
    for my $line (split /^/, $text{$path}) {
        $depth += ($line =~ /^#if/ ? 1 : 0) - ($line =~ /^#endif/ ? 1 : 0);
        my $header = $line =~ /^#include ["<]([^">]+)/ && header_path($path, $1);
        $output .= $header ? expand($header, $is_conditional || $depth > 0) : $line;
    }
    return $output;
}

my ($split) = grep { $arguments[$_] eq '--malloc' } 0 .. $#arguments;
my @core = grep { /\.c$/ } @arguments[0 .. $split - 1];
my @malloc = grep { /\.c$/ } @arguments[$split + 1 .. $#arguments];
load($_) for @core, @malloc;
claim_names($_) for keys %text;
separate_names();
hide_internals();

# The C library reads these once, in the first header.
my %features = (_GNU_SOURCE => '');
for my $path (@core, @malloc) {
    $features{$1} = $2 while $text{$path} =~ s/^#define (_[A-Z]\w*)(.*)\n//m;
}

print <<'END';
/* snug, the aligned memory allocator, in one file. Generated by `make snug.c`: do not edit.
 *
 *   cc -std=c23 -O2 -c snug.c                  the snug_ functions
 *   cc -std=c23 -O2 -c -DSNUG_MALLOC snug.c    the same, plus malloc and its family
 *
 * Programs that call the snug_ functions need the include/ folder of the same release. */

/* What these would report comes only from joining the files, and from lacking their flags. */
#pragma GCC diagnostic ignored "-Wshadow"
#pragma GCC diagnostic ignored "-Wunused-const-variable"
#pragma GCC diagnostic ignored "-Wunused-function"
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmissing-attributes"
#endif

END
print "#ifndef $_\n#define $_$features{$_}\n#endif\n" for sort keys %features;
print "\n", expand($_, 0) for @core;
print "\n#ifdef SNUG_MALLOC\n", map({ "\n" . expand($_, 0) } @malloc), "#endif\n";

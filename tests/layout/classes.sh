#!/bin/bash
# C++: bases, vtables, templates and constructors.
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

cat >family.hpp <<'END'
struct Plain { long l; char c; };
struct Built { Built() {} long l; char c; };
struct Empty {};
struct Shape { virtual ~Shape(); int id; };
struct AfterPlain : Plain { char d; };
struct AfterBuilt : Built { char d; };
struct Both : Empty, Plain, Shape { char d; };
struct Left : virtual Plain { char l; };
struct Right : virtual Plain { char r; };
struct Diamond : Left, Right { char d; };
struct Interface { virtual void f(); };
struct Implements : virtual Interface { char a; long b; char c; };
struct Again : Shape, Implements, virtual Interface { char d; };
struct Fills : Built { long x; char d; };
template <typename T> struct Box { char c; T value; char d; };
struct Holder { Box<long> box; long Plain::*field; void (Shape::*method)(); decltype(nullptr) null; };
END

test_every_figure_is_the_compilers() {
    local compiler file
    for compiler in g++ clang++; do
        for file in classes.hpp family.hpp; do
            "$layout" --json --cc "$compiler" "$file" >json
            expect "" "$(jq -r '.[] | select(.unsupported) | .type' json)"
            jq 'map(select(.bases | any(.[]?; .virtual)).members = [])' json | assertions c++ |
                cat "$file" - | "$compiler" -std=c++17 -w -fno-access-control -fsyntax-only -xc++ -
        done
    done
}

test_bases_by_name_and_offset() {
    expect 'struct AfterPlain Plain@0+16 d@16+1
struct AfterBuilt Built@0+9 d@9+1
struct Both Empty@0+0 Plain@16+16 Shape@0+12 d@32+1
struct Diamond Left@0+9 Plain@32+16 Right@16+9 d@25+1' \
        "$(query '.[] | [.type, (.bases + .members | .[] | "\(.name)@\(.bit_offset / 8)+\(.bit_size / 8)")]
            | join(" ")' family.hpp "${on_x86_64[@]}" --type AfterPlain --type AfterBuilt --type Both --type Diamond)"
    expect '[true,64]' "$(query '.[].bases[] | [.vtable_pointer, .bit_size]' family.hpp --type Shape "${on_x86_64[@]}")"
}

# Debug information has no offset for a virtual base, so each is checked in a running program.
test_virtual_bases_are_where_the_program_finds_them() {
    {
        echo 'Shape::~Shape() {} void Interface::f() {} int main() {'
        # shellcheck disable=SC2016
        query '.[] | .type as $type | .bases[]? | select(.virtual) | "{ \($type) x;
            if ((char *)(\(.name) *)&x - (char *)&x != \(.bit_offset / 8)) return 1; }"' family.hpp
        echo '}'
    } >places.cc
    expect 5 "$(grep -c return places.cc)"
    g++ -include family.hpp places.cc -o places
    ./places
}

test_a_member_moves_into_the_tail_of_a_base() {
    expect '[32,24,["d","x"],[1,0],true]' "$(query '.[] | [.size, (.best | .size, .order, .indices,
        .declaration != null)]' family.hpp --type Fills --reorder "${on_x86_64[@]}")"
}

test_an_empty_member_takes_no_room() {
    cat >shared.hpp <<'END'
struct Empty {};
union Maybe { [[no_unique_address]] Empty e; Maybe() {} };
struct s { long l; [[no_unique_address]] Empty e; };
struct t { long l; [[no_unique_address]] Maybe m; };
END
    expect $'[8,0,null]\n[8,0,null]' "$(query '.[] | [.size, .members[1].bit_size, .unsupported]' \
        shared.hpp --type s --type t --cc g++ -- -m64)"
}

test_templates() {
    expect '["struct Box<long int>",24,16,null]' "$(query '.[] | [.type, .size, .best.size, .best.declaration]' \
        family.hpp --type Box --reorder --cc g++ -- -m64)"
    expect '["shapes::Boxed",16]' "$(query '.[] | [.type, .size]' classes.hpp --type Boxed "${on_x86_64[@]}")"
    echo 'template <typename T> struct Unused { T t; };' >unused.hpp
    "$layout" unused.hpp 2>&1 | grep -F "Unused is a template"
}

test_no_member_is_read_before_it_is_set() {
    cat >ordered.hpp <<'END'
struct listed { char n; long wide; char m; listed() : n(3), wide(n * 2), m(0) {} };
struct defaulted { char n = 3; long wide = this->n * 2; char m = 0; };
struct called { char n; long wide; char m; long get() { return n; } called() : n(3), wide(get()) {} };
struct later { char n; long wide; char m; later(); };
inline later::later() : n(3), wide(n) {}
struct shared { char n; long wide; char m; shared(int &next) : n(next++), wide(next++) {} };
template <typename T> struct generic { char n; T wide; char m; generic() : n(3), wide(n) {} };
static_assert(sizeof(generic<long>) == 24, "");
struct stuck { char n; long wide; char m; stuck() : n(3), wide(n), m(wide) {} };
END
    local verdict='.[].best | [.size, (.order | index("n") < index("wide"))]'
    expect "$(printf '[16,true]\n%.0s' 1 2 3 4 5 6)"$'\n[24,true]' \
        "$(query "$verdict" ordered.hpp --reorder "${on_x86_64[@]}")"
    echo '#include <vector>' | cat - ordered.hpp >ordered.cc
    record . "g++ -m64 -c ordered.cc"
    expect "$(query "$verdict" ordered.hpp --reorder "${on_x86_64[@]}")" "$(query "$verdict" -p .)"
    expect '[16,true]' "$(alone --json ordered.hpp --type listed --reorder "${on_x86_64[@]}" | jq -c "$verdict")"
}

test_no_member_is_read_before_it_is_set_through_another() {
    cat >lent.hpp <<'END'
char fill(char *);
struct written { char n; char ok; long pad; char c; long wide; char m; written() : c(fill(&n)), wide(n) {} };
struct aliased { char &alias; char n; long wide; char m; aliased() : alias(n), n(1), wide(alias) {} };
struct kept { char a; kept *self; char n; long wide; char m; kept() : self(this), n(1), wide(self->n) {} };
struct only_read { char n; long wide; char m; only_read() : n(1), wide(n), m(n) {} };
END
    # shellcheck disable=SC2016
    expect $'[24,true]\n[24,true]\n[24,true]\n[16,true]' "$(query '.[].best | .order as $order
        | [.size, all("n", "c"; . as $set | $order | (index($set) // 0) <= index("wide"))]' \
        lent.hpp --reorder "${on_x86_64[@]}")"
}

test_no_order_is_offered_for_a_constructor_that_is_elsewhere() {
    echo 'struct s { char n; long wide; char m; s(); };' >s.hpp
    echo '#include "s.hpp"' | tee user.cc >s.cc
    echo 's::s() : n(3), wide(n), m(0) {}' >>s.cc
    local best='.[].best | [.size, .order, .declaration != null]'
    expect '[16,[],false]' "$(query "$best" s.hpp --reorder "${on_x86_64[@]}")"
    record . "g++ -m64 -c user.cc" "g++ -m64 -c s.cc"
    expect '[16,["n","m","wide"],true]' "$(query "$best" -p . --reorder)"
}

test_without_a_compiler_bases_are_not_modelled() {
    alone --json classes.hpp "${on_x86_64[@]}" >json
    assertions c++ <json | cat classes.hpp - | grep -v 'offsetof(struct shapes::Diamond' |
        clang++ -std=c++17 -w -fno-access-control -fsyntax-only -xc++ -
    expect "an empty class,a vtable,base classes,base classes,[[no_unique_address]]" \
        "$(jq -r 'map(.unsupported // empty) | join(",")' json)"
    alone classes.hpp --type shapes::Derived "${on_x86_64[@]}" | grep -F '| ???????? ???????? ???????? a...bbbb'
}

check_all

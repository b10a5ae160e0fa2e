#!/bin/bash
# From a clone of the last commit to programs that run on an installed snug, outside the checkout.
# shellcheck source=../support/tap.sh
source "$(dirname "$0")/../support/tap.sh"
checkout=$(realpath "$(dirname "$0")/../..")
consumer=$checkout/tests/system/consumer
unset MAKEFLAGS MAKELEVEL TESTS CC CXX
MAKEFLAGS="-s -j$(nproc)"
export MAKEFLAGS
cd "$scratch" || exit

install_from_clone() {
    git clone -q "file://$checkout" clone
    cd clone
    autoreconf --install
    ./configure --prefix="$scratch/from-clone"
    make install
}

# Every test has run in the other configurations; one from each folder shows that its files shipped.
distcheck() {
    make -C clone distcheck TESTS="$(make -C clone list LIST=TESTS | grep -E '/api$|/symbols' | xargs)"
}

tarball_has_every_file() {
    tar -tf clone/snug-[0-9]*.tar.gz | cut -d / -f 2- >shipped
    same "$(git -C clone ls-files | grep -v '^\.' | grep -vxFf shipped || true)" ''
}

# With a PATH that has the C compiler, binutils, make and the POSIX utilities, and nothing else.
install_from_tarball() {
    mkdir tools tarball
    local tool
    for tool in ar as awk basename cat chmod cmp cp cut dd diff dirname expr find gcc grep install \
        ld ln ls make mkdir mv nm objcopy ranlib readelf rm rmdir sed sh sleep sort touch tr uname uniq; do
        ln -s "$(PATH=/usr/bin:/bin command -v "$tool")" tools
    done
    tar -xf clone/snug-*.tar.gz -C tarball --strip-components=1
    cd tarball
    PATH=$scratch/tools ./configure --prefix="$scratch/from-tarball" 2>warnings
    grep -i 'WARNING.*command' warnings
    PATH=$scratch/tools make install
}

runs() {
    same "$("$1")" "done"
}

runs_on_snug() {
    runs "$1"
    SNUG_REPORT=stderr "$1" 2>&1 | grep '^snug report'
}

# links_and TEST PACKAGE-FLAGS COMPILER ARGUMENT...
links_and() {
    local flags
    read -ra flags < <(xargs pkg-config --cflags --libs <<<"$2")
    "${@:3}" -Wl,--as-needed "${flags[@]}" -o program
    "$1" ./program
}

links_with_cmake() {
    rm -rf cmake moved
    cp -R "$prefix" moved
    cmake -S "$consumer" -B cmake -DCMAKE_PREFIX_PATH="$scratch/moved"
    cmake --build cmake
    unset LD_LIBRARY_PATH
    ldd cmake/direct | grep -F "$scratch/moved/lib/libsnug.so.0"
    runs cmake/direct
    runs cmake/direct-static
    runs_on_snug cmake/unmodified
    runs_on_snug cmake/unmodified-static
}

headers_stand_alone() {
    local header flags=(-Wall -Wextra -Wpedantic -Wconversion -Werror -fsyntax-only -I"$prefix/include")
    while read -r header; do
        printf '#include <%s>\nint main(void);\n' "$header" >header.c
        [[ $header == *.hpp ]] || gcc -std=c11 "${flags[@]}" header.c
        g++ -std=c++17 "${flags[@]}" -x c++ header.c
    done < <(find "$prefix/include" -type f -printf '%P\n')
    [[ -s header.c ]]
}

archives_keep_to_their_own_names() {
    local names
    names=$(nm --demangle --defined-only --extern-only --just-symbols "$prefix"/lib/libsnug*.a |
        sed 's/unsigned long/size_t/')
    grep -q '^snug_internal_' <<<"$names"
    same "$(grep -Ev '^snug_|^$|:$' <<<"$names" | grep -vxFf "$consumer/../overrides.txt" || true)" ''
}

# But for those that only the headers' inline functions call.
every_function_has_a_man_page() {
    local name
    while read -r name; do
        MANPATH=$prefix/share/man man -w 3 "$name"
    done < <(grep -oE '^ +snug_[a-z0-9_]+;' clone/packaging/libsnug.map | tr -d ' ;' | grep -v '_slow$')
}

check "install from a clone" install_from_clone
check "make distcheck" distcheck
check "the tarball has every file" tarball_has_every_file
check "install from the tarball with only a C compiler and make" install_from_tarball

for origin in clone tarball; do
    prefix=$scratch/from-$origin
    export PKG_CONFIG_PATH=$prefix/lib/pkgconfig LD_LIBRARY_PATH=$prefix/lib
    check "$origin: snug" links_and runs snug gcc "$consumer/direct.c"
    check "$origin: snug, static and inline" links_and runs '--static snug' \
        gcc -static -O2 -DSNUG_INLINE "$consumer/direct.c"
    check "$origin: both static libraries" links_and runs_on_snug '--static snug snug-malloc' \
        gcc -static "$consumer/direct.c"
    check "$origin: snug-malloc" links_and runs_on_snug snug-malloc gcc "$consumer/unmodified.c"
    check "$origin: snug-malloc, static" links_and runs_on_snug '--static snug-malloc' \
        gcc -static "$consumer/unmodified.c"
    check "$origin: snug-malloc, static C++" links_and runs_on_snug '--static snug-malloc' \
        g++ -static "$consumer/unmodified.cpp"
    check "$origin: find_package, in a tree that has moved" links_with_cmake
done

check "each header stands alone in C and C++" headers_stand_alone
check "the static libraries keep to their own names" archives_keep_to_their_own_names
check "every function has a man page" every_function_has_a_man_page
finish

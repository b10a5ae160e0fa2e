#!/bin/bash
# From a clone of the last commit to programs that run on an installed snug, outside the checkout.
# shellcheck source=../support/tap.sh
source "$(dirname "$0")/../support/tap.sh"
checkout=$(realpath "$(dirname "$0")/../..")
consumer=$checkout/tests/system/consumer
# shellcheck source=../../tools/configurations.sh
source "$checkout/tools/configurations.sh"
release=$(sed -n 's/^Version: //p' packaging/snug.pc)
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
# With a distribution's flags.
install_from_tarball() {
    mkdir tools tarball
    local tool
    for tool in ar as awk basename cat chmod cmp cp cut dd diff dirname expr find grep install \
        ld ln ls make mkdir mv nm objcopy ranlib readelf rm rmdir sed sh sleep sort touch tr uname \
        uniq; do
        ln -s "$(PATH=/usr/bin:/bin command -v "$tool")" tools
    done
    ln -s "$(command -v gcc)" tools
    tar -xf clone/snug-*.tar.gz -C tarball --strip-components=1
    cd tarball
    PATH=$scratch/tools ./configure --prefix="$scratch/from-tarball" "${distro_options[@]}" \
        2>warnings
    grep -i 'WARNING.*command' warnings
    PATH=$scratch/tools make snug.c install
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

links_with_libtool() {
    local flags libtool=(clone/libtool --quiet --tag=CC)
    read -ra flags < <(pkg-config --libs snug-malloc)
    "${libtool[@]}" --mode=compile gcc -c "$consumer/unmodified.c" -o unmodified.lo
    "${libtool[@]}" --mode=link gcc -Wl,--as-needed,--gc-sections unmodified.lo "${flags[@]}" -o program
    runs_on_snug ./program
}

# links_into_a_shared_object TEST ARCHIVE COMPILER SOURCE: main is in the shared object too.
links_into_a_shared_object() {
    "$3" -shared -fPIC -O2 -fno-allocation-dce -DSNUG_INLINE -I"$prefix/include" \
        "$consumer/$4" "$prefix/lib/$2" -Wl,-z,defs,-z,text -o libwhole.so
    "$3" ./libwhole.so -o program
    "$1" ./program
}

# builds_with_cmake OPTION...
builds_with_cmake() {
    local kind
    rm -rf cmake
    cmake -S "$consumer" -B cmake -DRELEASE="$release" "$@"
    cmake --build cmake
    unset LD_LIBRARY_PATH
    for kind in '' -static; do
        runs "cmake/direct$kind"
        runs_on_snug "cmake/unmodified$kind"
        runs_on_snug "cmake/unmodified-cxx$kind"
    done
}

links_with_cmake() {
    rm -rf moved
    cp -R "$prefix" moved
    builds_with_cmake -DCMAKE_PREFIX_PATH="$scratch/moved"
    ldd cmake/direct | grep -F "$scratch/moved/lib/libsnug.so.0"
    runs_on_snug cmake/by-imported-target
    runs_on_snug cmake/by-variables
}

exported() {
    nm --dynamic --defined-only --just-symbols "$1"
}

# Under a project that wants link-time optimisation everywhere.
vendors_with_cmake() {
    local library built=cmake/_deps/snug-build
    git clone -q "file://$checkout" vendored
    builds_with_cmake -DVENDORED="$scratch/vendored" -DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON
    for library in libsnug.so.0 libsnug-malloc.so.0; do
        diff <(exported "$built/$library") <(exported "from-clone/lib/$library")
    done
    archives_keep_to_their_own_names "$built"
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

# archives_keep_to_their_own_names FOLDER
archives_keep_to_their_own_names() {
    local names
    names=$(nm --demangle --defined-only --extern-only --just-symbols "$1"/libsnug{,-malloc}.a |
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
    check "$origin: snug-malloc, through libtool" links_with_libtool
    check "$origin: libsnug.a in a shared object" \
        links_into_a_shared_object runs libsnug.a gcc direct.c
    check "$origin: libsnug-malloc.a in a shared object" \
        links_into_a_shared_object runs_on_snug libsnug-malloc.a g++ unmodified.cpp
    check "$origin: pkg_check_modules, and find_package in a tree that has moved" links_with_cmake
    check "$origin: the static libraries keep to their own names" \
        archives_keep_to_their_own_names "$prefix/lib"
done

check "FetchContent builds the same libraries" vendors_with_cmake
check "each header stands alone in C and C++" headers_stand_alone
check "every function has a man page" every_function_has_a_man_page
finish

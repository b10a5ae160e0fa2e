# The test configurations, which docs/testing.md describes. Sourced from the top of the checkout.
# shellcheck shell=bash disable=SC2034

all_configurations=(native i386 ubsan tsan valgrind musl static aarch64 armhf)

with_every_part() {
    local list
    for list in region command bench layout; do
        if [[ -f tools/packages/$list.txt ]]; then lists+=("$list"); fi
    done
    options+=(--with-criterion)
}

libraries_only() {
    options+=(--without-criterion)
}

with_sanitizer() {
    lists+=(sanitizers)
    local flags="-O1 -g -fsanitize=$1 -fno-sanitize-recover=all"
    # A sanitizer's runtime lives in the program, so only static libraries link against it.
    options+=(CC=clang CXX=clang++ CFLAGS="$flags" CXXFLAGS="$flags" --disable-shared)
}

# Debian's cross GCCs cannot be installed beside gcc-multilib; clang needs only their libraries.
under_qemu() {
    local triple=$1 emulator=$2
    lists+=(cross)
    options+=(--host="$triple" CC="clang --target=$triple" CXX="clang++ --target=$triple"
        LDFLAGS=-fuse-ld=lld LD=ld.lld AR=llvm-ar NM=llvm-nm RANLIB=llvm-ranlib STRIP=llvm-strip
        TEST_WRAPPER="$emulator -L /usr/$triple")
}

# Sets `lists` (of packages), `options` (for configure) and `left_out`, a pattern that matches
# the tests which have no meaning in the configuration.
describe_configuration() {
    lists=(build test)
    options=(--enable-werror)
    left_out='^$'
    case $1 in
    native)
        with_every_part
        ;;
    i386)
        lists+=(i386)
        i386_criterion=$PWD/build/i386-criterion
        local libraries=$i386_criterion/usr/lib/i386-linux-gnu
        # An old-style rpath also finds the libraries that Criterion itself needs.
        options+=(CC='gcc -m32' CXX='g++ -m32' --with-criterion
            CRITERION_CFLAGS="-isystem $i386_criterion/usr/include"
            CRITERION_LIBS="-L$libraries -Wl,--disable-new-dtags,-rpath,$libraries -lcriterion")
        ;;
    ubsan)
        libraries_only
        with_sanitizer undefined
        ;;
    tsan)
        libraries_only
        with_sanitizer thread
        ;;
    valgrind)
        libraries_only
        options+=(--disable-shared TEST_WRAPPER='valgrind --quiet --error-exitcode=102')
        ;;
    musl)
        libraries_only
        lists+=(musl)
        options+=(CC=musl-gcc CXX=false)
        ;;
    static)
        libraries_only
        # libtool would take -static, with one dash, for an option of its own.
        options+=(CC='gcc --static' CXX='g++ --static' --disable-shared)
        ;;
    aarch64)
        libraries_only
        under_qemu aarch64-linux-gnu qemu-aarch64
        ;;
    armhf)
        libraries_only
        under_qemu arm-linux-gnueabihf qemu-arm
        ;;
    lint)
        with_every_part
        lists+=(lint)
        options+=(CC=clang CXX=clang++ CFLAGS=-O0 CXXFLAGS=-O0)
        ;;
    *)
        echo "There is no configuration '$1'. Choose from: ${all_configurations[*]}" >&2
        return 2
        ;;
    esac
}

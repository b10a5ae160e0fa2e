# The test configurations, which docs/testing.md describes. Sourced from the top of the checkout.
# shellcheck shell=bash disable=SC2034

all_configurations=(native i386 clang distro ubsan tsan valgrind musl static aarch64 armhf package)
configurations_outside_ci=(outside newest-gcc newest-clang)

optional_parts=(command profile-command layout-command firmware-tests checker-tests region-bench)
part_lists=(command layout region bench)

# What Ubuntu 24.04 builds its packages with.
distro_lto='-flto=auto -ffat-lto-objects'
distro_cflags="-g -O2 -fno-omit-frame-pointer $distro_lto -fstack-protector-strong"
distro_cflags+=' -fstack-clash-protection -Wformat -Werror=format-security -fcf-protection'
distro_options=(CPPFLAGS='-Wdate-time -D_FORTIFY_SOURCE=3'
    CFLAGS="$distro_cflags" CXXFLAGS="$distro_cflags"
    LDFLAGS="-Wl,-Bsymbolic-functions -Wl,--as-needed $distro_lto -Wl,-z,relro")

# Demanding a part makes anything that it lacks an error.
with_every_part() {
    lists+=("${part_lists[@]}")
    options+=(--with-criterion "${optional_parts[@]/#/--enable-}")
}

libraries_only() {
    options+=(--without-criterion "${optional_parts[@]/#/--disable-}")
    leave_out 'bench/.*'
}

leave_out() {
    local pattern
    for pattern; do left_out+="|^$pattern\$"; done
}

# These take a minute to fill and measure gigabytes, which says nothing new on another compiler,
# and nothing true under an emulator or a checker.
without_load() {
    leave_out 'tests/system/(load|faults|kernels.sh|api-on-kernel|sandbox|preemption)'
}

# A sanitizer's runtime lives in the program, so only static libraries link against it.
with_sanitizer() {
    local flags="-O1 -g -fsanitize=$1 -fno-sanitize-recover=all"
    lists+=(sanitizers)
    options+=(CC=clang CXX=clang++ CFLAGS="$flags" CXXFLAGS="$flags" --disable-shared)
}

# The tool replaces malloc itself, so libsnug-malloc cannot.
without_overrides() {
    leave_out 'tests/heap/(malloc|lifetime|new|environment.sh|print-settings)'
}

# Debian's cross GCCs cannot be installed beside gcc-multilib; clang needs only their libraries.
under_qemu() {
    local triple=$1 emulator=$2
    lists+=(cross)
    options+=(--host="$triple" CC="clang --target=$triple" CXX="clang++ --target=$triple"
        LDFLAGS=-fuse-ld=lld LD=ld.lld AR=llvm-ar NM=llvm-nm RANLIB=llvm-ranlib STRIP=llvm-strip
        TEST_WRAPPER="$emulator -L /usr/$triple")
    without_load
    leave_out 'tests/heap/(environment.sh|print-settings)' 'tests/system/(forks|preload).sh'
}

# with_newest CC CXX PACKAGE...: conda-forge's compilers, which micromamba installs.
with_newest() {
    conda_prefix=$PWD/build/conda-$1
    conda_packages=("${@:3}")
    options+=(CC="$conda_prefix/bin/$1" CXX="$conda_prefix/bin/$2")
    without_load
}

# Sets `lists` (of packages), `options` (for configure), `left_out` (a pattern for the tests that
# have no meaning in the configuration) and `added` (tests that `make check` does not run).
describe_configuration() {
    lists=(build test)
    options=(--enable-werror)
    left_out='^$'
    added=()
    conda_packages=()
    case $1 in
    native)
        with_every_part
        lists+=(programs multilib profile riscv)
        added+=(tests/system/{one_file,programs}.sh)
        ;;
    i386)
        libraries_only
        left_out='^$' # the benchmarks' workloads must build here too
        lists+=(multilib i386)
        options+=(CC='gcc -m32' CXX='g++ -m32' --enable-checker-tests)
        ;;
    clang)
        libraries_only
        lists+=(sanitizers)
        options+=(CC=clang CXX=clang++)
        without_load
        ;;
    distro)
        libraries_only
        options+=("${distro_options[@]}")
        without_load
        ;;
    newest-gcc)
        libraries_only
        with_newest gcc g++ gcc gxx
        ;;
    newest-clang)
        libraries_only
        with_newest clang clang++ clang clangxx
        # C names its integer constants with enum, and the benchmarks divide by them.
        options+=(CFLAGS='-g -O2 -Wno-enum-float-conversion')
        ;;
    ubsan)
        libraries_only
        with_sanitizer undefined
        options+=(--enable-fuzzer)
        # The sanitizer allocates from .preinit_array, before there is an environment to read.
        leave_out 'tests/heap/(environment.sh|print-settings)'
        leave_out 'tests/system/(load|kernels.sh|api-on-kernel|sandbox|preemption)'
        ;;
    tsan)
        libraries_only
        with_sanitizer thread
        leave_out tests/heap/fibers # it would have to be told of each switch
        without_load
        without_overrides
        ;;
    valgrind)
        libraries_only
        options+=(--disable-shared TEST_WRAPPER='valgrind --quiet --error-exitcode=102')
        without_load
        without_overrides
        leave_out 'tests/heap/(misuse|packing|fibers)'
        ;;
    musl)
        libraries_only
        lists+=(musl)
        options+=(CC=musl-gcc CXX=false)
        without_load
        ;;
    static)
        libraries_only
        # libtool would take -static, with one dash, for an option of its own.
        options+=(CC='gcc --static' CXX='g++ --static' --disable-shared)
        without_load
        ;;
    aarch64)
        libraries_only
        under_qemu aarch64-linux-gnu qemu-aarch64
        ;;
    armhf)
        libraries_only
        under_qemu arm-linux-gnueabihf 'qemu-arm -E LD_PRELOAD=tests/support/.libs/libno-mremap.so'
        ;;
    package)
        libraries_only
        lists+=(package "${part_lists[@]}")
        leave_out '.*'
        added+=(tests/system/package.sh)
        ;;
    outside)
        libraries_only
        lists+=(outside)
        leave_out '.*'
        added+=(tests/system/outside.sh)
        ;;
    lint)
        with_every_part
        lists+=(lint sanitizers)
        options+=(CC=clang CXX=clang++ CFLAGS=-O0 CXXFLAGS=-O0 --enable-fuzzer)
        ;;
    *)
        echo "There is no configuration '$1'. Choose from: ${all_configurations[*]}" \
            "${configurations_outside_ci[*]}" >&2
        return 2
        ;;
    esac
}

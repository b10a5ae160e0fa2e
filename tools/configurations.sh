# The test configurations, which docs/testing.md describes. Sourced from the top of the checkout.
# shellcheck shell=bash disable=SC2034

all_configurations=(native i386 clang distro ubsan tsan valgrind musl static aarch64 armhf package)
configurations_outside_ci=(outside)

# Debian keeps each LLVM release's plain names, such as clang and llvm-config, in a folder of its own.
PATH=/usr/lib/llvm-22/bin:$PATH

# A GCC that is not Debian's may have no 32-bit runtime. C takes libgcc from Debian's, and C++, whose
# headers must match its runtime, takes that compiler too.
cxx_32='/usr/bin/g++ -m32'
cc_32() {
    local runtime
    runtime=$(dirname "$($cxx_32 -print-libgcc-file-name 2>/dev/null)")
    # The tuning pads code with instructions that Valgrind knows before 3.23.
    echo "gcc -m32 -B$runtime -B/usr/lib32 -fno-link-libatomic -Wa,-mtune=core2"
}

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

# Sets `lists` (of packages), `options` (for configure), `left_out` (a pattern for the tests that
# have no meaning in the configuration) and `added` (tests that `make check` does not run).
describe_configuration() {
    lists=(build test)
    options=(--enable-werror)
    left_out='^$'
    added=()
    case $1 in
    native)
        with_every_part
        lists+=(programs multilib profile riscv)
        options+=(CC_32="$(cc_32)" CXX_32="$cxx_32")
        added+=(tests/system/{one_file,programs}.sh)
        ;;
    i386)
        libraries_only
        left_out='^$' # the benchmarks' workloads must build here too
        lists+=(multilib i386)
        options+=(CC="$(cc_32)" CXX="$cxx_32" --enable-checker-tests)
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
        options+=(CC='gcc -specs /usr/lib/x86_64-linux-musl/musl-gcc.specs' CXX=false)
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

# What the optional tests and benchmarks of arenas, pools and zones need.

# SNUG_REGION_PART(SWITCH, CONDITIONAL, DESCRIPTION, CHECKS): CHECKS add what is absent to $lacks.
AC_DEFUN([SNUG_REGION_PART],
  [AC_ARG_ENABLE([$1], [AS_HELP_STRING([--enable-$1], [demand $3])],
     [wanted=$enableval], [wanted=auto])
   lacks=
   AS_IF([test "$wanted" != no],
     [AS_IF([test "$cross_compiling" = yes], [lacks=" native-build"], [$4])])
   AS_IF([test -z "$lacks"], [],
     [test "$wanted" = yes], [AC_MSG_ERROR([--enable-$1 needs:$lacks])],
     [AC_MSG_WARN([leaving out $3, for lack of:$lacks])])
   AM_CONDITIONAL([$2], [test "$wanted" != no && test -z "$lacks"])])

AC_DEFUN([SNUG_REGION_PROGRAMS],
  [for program in $1; do
     command -v $program >/dev/null || lacks="$lacks $program"
   done])

AC_DEFUN([SNUG_CHECK_REGION],
  [SNUG_REGION_PART([firmware-tests], [FIRMWARE_TESTS], [the tests on microcontrollers],
     [SNUG_REGION_PROGRAMS([arm-none-eabi-gcc avr-gcc clang qemu-system-arm])])

   SNUG_REGION_PART([checker-tests], [CHECKER_TESTS],
     [the tests of Valgrind's and AddressSanitizer's reports],
     [SNUG_REGION_PROGRAMS([valgrind])
      test "$ac_cv_header_valgrind_memcheck_h" = yes || lacks="$lacks valgrind/memcheck.h"
      test "$enable_shared$enable_static" = yesyes || lacks="$lacks shared-and-static-libraries"
      saved_CFLAGS=$CFLAGS
      CFLAGS="$CFLAGS -fsanitize=address"
      AC_RUN_IFELSE([AC_LANG_PROGRAM], [], [lacks="$lacks -fsanitize=address"], [:])
      CFLAGS=$saved_CFLAGS])

   SNUG_REGION_PART([region-bench], [REGION_BENCH],
     [the arena, pool and zone benchmarks and the Lua example],
     [test "$snug_cv_have_cxx" = yes || lacks="$lacks C++23"
      PKG_CHECK_MODULES([APR], [apr-1],
        [AC_CHECK_LIB([apr-1], [apr_initialize], [:], [lacks="$lacks APR"], [$APR_LIBS])],
        [lacks="$lacks APR"])
      PKG_CHECK_MODULES([LUA], [lua5.4],
        [AC_CHECK_LIB([lua5.4], [lua_newstate], [:], [lacks="$lacks Lua"], [$LUA_LIBS])],
        [lacks="$lacks Lua"])
      AC_LANG_PUSH([C++])
      AC_CHECK_HEADER([boost/pool/pool.hpp], [], [lacks="$lacks Boost"])
      AC_LANG_POP([C++])])])

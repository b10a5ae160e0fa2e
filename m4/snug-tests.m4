# What the tests need. Without Criterion the library tests run on tests/support/bare, which
# CRITERION_CFLAGS and CRITERION_LIBS then name.
AC_DEFUN([SNUG_CHECK_TESTS], [
AC_ARG_VAR([TEST_WRAPPER], [command that runs each test program, such as an emulator])
AC_ARG_WITH([criterion],
  [AS_HELP_STRING([--without-criterion], [run the library tests on a minimal runner])])

have_criterion=no
AS_IF([test "$with_criterion" != no],
  [PKG_CHECK_MODULES([CRITERION], [criterion], [have_criterion=yes],
    [AS_IF([test "$with_criterion" = yes], [AC_MSG_ERROR([Criterion is missing])],
      [AC_MSG_WARN([Criterion is missing: "make check" will run only the library tests])])])])
AS_IF([test "$have_criterion" = no],
  [CRITERION_CFLAGS='$(bare_cflags)'
   CRITERION_LIBS=tests/support/libbare.la])
AM_CONDITIONAL([HAVE_CRITERION], [test "$have_criterion" = yes])

AC_CHECK_DECL([__GLIBC__], [], [], [[#include <stdlib.h>]])
AM_CONDITIONAL([ON_GLIBC], [test "$ac_cv_have_decl___GLIBC__" = yes])
AS_CASE([$host_cpu], [x86_64 | i?86], [on_x86=yes], [on_x86=no])
AM_CONDITIONAL([ON_X86], [test "$on_x86" = yes])

AC_ARG_ENABLE([fuzzer], [AS_HELP_STRING([--enable-fuzzer], [test with libFuzzer; needs clang])])
AM_CONDITIONAL([FUZZER], [test "$enable_fuzzer" = yes])
])

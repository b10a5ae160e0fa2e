AC_INIT([snug], [0.1.0])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AC_CONFIG_SRCDIR([include/snug.h])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_PROG_CXX
AM_PROG_AR
LT_INIT
PKG_PROG_PKG_CONFIG

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])])
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR], [-Werror])])

AC_CHECK_HEADERS([valgrind/memcheck.h], [],
  [AC_MSG_WARN([valgrind/memcheck.h is missing: Valgrind will not see snug's blocks])])

PKG_CHECK_MODULES([CRITERION], [criterion], [have_criterion=yes],
  [AC_MSG_WARN([Criterion is missing: `make check' needs it])])
AM_CONDITIONAL([HAVE_CRITERION], [test "$have_criterion" = yes])

SNUG_CHECK_REGION
SNUG_CHECK_COMMAND
SNUG_CHECK_LAYOUT

AC_CONFIG_FILES([Makefile])
AC_OUTPUT

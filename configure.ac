AC_INIT([snug], m4_esyscmd_s(
  [sed -n 's/^#define SNUG_VERSION_[A-Z]* //p' include/snug/version.h | paste -s -d . -]))
AC_SUBST([CONFIGURE_DEPENDENCIES], ['$(top_srcdir)/include/snug/version.h'])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AC_CONFIG_SRCDIR([include/snug.h])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_COMPILE_IFELSE([AC_LANG_SOURCE([[#if __GNUC__ < 16 && __clang_major__ < 22
    #error too old
    #endif]])],
  [], [AC_MSG_ERROR([snug needs GCC 16 or clang 22, or later, and $CC is neither: set CC])])
AC_PROG_CXX
AC_ARG_VAR([CC_32], [the C compiler for the 32-bit parts of tests and benchmarks @<:@CC -m32@:>@])
AC_ARG_VAR([CXX_32], [the same for C++ @<:@CXX -m32@:>@])
: "${CC_32:=$CC -m32}" "${CXX_32:=$CXX -m32}"
AM_PROG_AR
LT_INIT
AC_CHECK_TOOL([OBJCOPY], [objcopy], [objcopy])
AC_CHECK_TOOL([READELF], [readelf], [readelf])
PKG_PROG_PKG_CONFIG

AC_CHECK_SIZEOF([void *])
AC_SUBST([POINTER_BYTES], [$ac_cv_sizeof_void_p])

AC_LANG_PUSH([C++])
AC_CACHE_CHECK([for a working C++23 compiler], [snug_cv_have_cxx],
  [saved_CXXFLAGS=$CXXFLAGS
   CXXFLAGS="$CXXFLAGS -std=c++23"
   AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <memory_resource>]],
       [[return !std::pmr::get_default_resource();]])],
     [snug_cv_have_cxx=yes], [snug_cv_have_cxx=no])
   CXXFLAGS=$saved_CXXFLAGS])
AC_LANG_POP([C++])
AS_IF([test "$snug_cv_have_cxx" = no],
  [AC_MSG_WARN([a C++23 compiler is missing: the C++ tests and examples are left out])])
AM_CONDITIONAL([HAVE_CXX], [test "$snug_cv_have_cxx" = yes])
AM_CONDITIONAL([HAVE_SHARED], [test "$enable_shared" = yes])
AM_CONDITIONAL([HAVE_STATIC], [test "$enable_static" = yes])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])])
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR], [-Werror])])

AC_CHECK_HEADERS([valgrind/memcheck.h], [],
  [AC_MSG_WARN([valgrind/memcheck.h is missing: Valgrind will not see snug's blocks])])

SNUG_CHECK_TESTS
SNUG_CHECK_REGION
SNUG_CHECK_COMMAND
SNUG_CHECK_PROFILE
SNUG_CHECK_LAYOUT

AC_CONFIG_FILES([
  Makefile
  packaging/libsnug.map
  packaging/snug-config-version.cmake
  packaging/snug-config.cmake
  packaging/snug-malloc.pc
  packaging/snug.pc
])
AC_OUTPUT

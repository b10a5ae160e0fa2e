# snug layout needs libclang, libdw, GLib and jansson. The layout engine in the libraries needs nothing.
AC_DEFUN([SNUG_CHECK_LAYOUT], [
  AC_ARG_ENABLE([layout-command],
    [AS_HELP_STRING([--disable-layout-command], [leave out snug layout, which needs libclang])],
    [], [enable_layout_command=auto])
  AC_ARG_WITH([libclang],
    [AS_HELP_STRING([--with-libclang=PREFIX],
      [use PREFIX/lib/libclang.so, not the one that llvm-config names])],
    [], [with_libclang=yes])
  AS_IF([test "$with_libclang" = no], [enable_layout_command=no])
  AC_ARG_VAR([LLVM_CONFIG], [the llvm-config of the libclang to use])

  snug_layout_lacks=
  AS_IF([test "$enable_layout_command" = no], [],
    [test "$cross_compiling" = yes && test -z "$LLVM_CONFIG" && test "$with_libclang" = yes],
      [snug_layout_lacks="--with-libclang when cross-compiling"],
    [test -z "$PKG_CONFIG"], [snug_layout_lacks=pkg-config],
    [PKG_CHECK_MODULES([LAYOUT], [glib-2.0 >= 2.68 jansson >= 2.11 libdw >= 0.178 libelf], [SNUG_FIND_LIBCLANG],
      [snug_layout_lacks="GLib 2.68, jansson and libdw"])])

  AS_IF([test -z "$snug_layout_lacks"], [],
    [test "$enable_layout_command" = yes], [AC_MSG_ERROR([snug layout needs $snug_layout_lacks])],
    [AC_MSG_WARN([snug layout is left out: it needs $snug_layout_lacks])
     enable_layout_command=no])
  AM_CONDITIONAL([BUILD_LAYOUT_COMMAND], [test "$enable_layout_command" != no])
])

AC_DEFUN([SNUG_FIND_LIBCLANG], [
  snug_llvm_libdir=
  AS_IF([test "$with_libclang" = yes], [
    AC_PATH_PROGS([LLVM_CONFIG], [llvm-config-22 llvm-config])
    AS_IF([test -n "$LLVM_CONFIG"], [
      snug_llvm_libdir=`$LLVM_CONFIG --libdir`
      snug_llvm_includedir=`$LLVM_CONFIG --includedir`])], [
    snug_llvm_libdir=$with_libclang/lib
    snug_llvm_includedir=$with_libclang/include])
  AS_IF([test -z "$snug_llvm_libdir"], [snug_layout_lacks="llvm-config or --with-libclang"], [
    # Searched last, since a prefix may hold other libraries' headers too.
    AC_SUBST([LIBCLANG_CFLAGS], ["-idirafter $snug_llvm_includedir"])
    AC_SUBST([LIBCLANG_LIBS], ["-L$snug_llvm_libdir -Wl,-rpath,$snug_llvm_libdir -lclang"])
    # As system headers, GLib's escape the project's strict warnings.
    LAYOUT_CFLAGS=`echo " $LAYOUT_CFLAGS" | sed 's/ -I/ -isystem /g'`

    # clang's own stdint.h and stddef.h serve the targets that have no C library here.
    AC_SUBST([CLANG_RESOURCE_DIR], [])
    for snug_resources in "$snug_llvm_libdir"/clang/*; do
      AS_IF([test -f "$snug_resources/include/stddef.h"], [CLANG_RESOURCE_DIR=$snug_resources])
    done

    snug_saved_LIBS=$LIBS
    LIBS="$LAYOUT_LIBS $LIBCLANG_LIBS $LIBS"
    AC_CHECK_FUNC([clang_Cursor_getBinaryOpcode], [], [CLANG_RESOURCE_DIR=])
    LIBS=$snug_saved_LIBS
    AS_IF([test -z "$CLANG_RESOURCE_DIR"], [snug_layout_lacks="libclang 19 and its headers"])])
])

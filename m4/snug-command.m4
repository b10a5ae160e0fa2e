# The snug command and the benchmark runner need jansson, glibc and the shared libraries.
AC_DEFUN([SNUG_CHECK_COMMAND], [
  AC_ARG_ENABLE([command],
    [AS_HELP_STRING([--disable-command], [leave out the snug command and the benchmark runner])],
    [], [enable_command=auto])

  AC_CHECK_FUNC([dladdr1], [snug_can_probe=$enable_shared], [snug_can_probe=no])
  AS_IF([test "$cross_compiling" = yes && test "$enable_command" != yes], [snug_can_probe=no])
  AM_CONDITIONAL([CAN_PROBE], [test "$snug_can_probe" = yes])

  snug_command_lacks=
  AS_IF([test "$enable_command" = no], [],
    [test "$enable_shared" = no], [snug_command_lacks="shared libraries"],
    [test "$enable_command$cross_compiling" = autoyes],
      [snug_command_lacks="--enable-command when cross-compiling"],
    [test "$snug_can_probe" = no], [snug_command_lacks="glibc 2.34 or later"],
    [test -z "$PKG_CONFIG"], [snug_command_lacks=pkg-config],
    [PKG_CHECK_MODULES([JANSSON], [jansson >= 2.13], [], [snug_command_lacks=jansson])])

  # pkg-config also offers a jansson of the other word size.
  AS_IF([test "$enable_command" != no && test -z "$snug_command_lacks"], [
    snug_saved_LIBS=$LIBS
    LIBS="$JANSSON_LIBS $LIBS"
    AC_CHECK_FUNC([json_pack], [], [snug_command_lacks=jansson])
    LIBS=$snug_saved_LIBS])

  AS_IF([test -z "$snug_command_lacks"], [],
    [test "$enable_command" = yes], [AC_MSG_ERROR([the snug command needs $snug_command_lacks])],
    [AC_MSG_WARN([the snug command is left out: it needs $snug_command_lacks])
     enable_command=no])
  AM_CONDITIONAL([BUILD_COMMAND], [test "$enable_command" != no])

  snug_bench_lacks=
  PKG_CHECK_EXISTS([eigen3],
    [EIGEN_CFLAGS=$($PKG_CONFIG --cflags eigen3 | sed 's/-I/-isystem /g')], [snug_bench_lacks=" eigen3"])
  AC_SUBST([EIGEN_CFLAGS])
  AM_CONDITIONAL([HAVE_EIGEN], [test -z "$snug_bench_lacks"])
  for snug_program in ffmpeg fftw-wisdom g++ gnuplot jq lua5.4 perl python3 redis-server sqlite3; do
    AS_IF([test -x /usr/bin/$snug_program], [], [AS_VAR_APPEND([snug_bench_lacks], [" $snug_program"])])
  done
  AS_IF([test "$enable_command" != no && test -n "$snug_bench_lacks"],
    [AC_MSG_NOTICE([the tests of measurement are left out: they need$snug_bench_lacks])])
  AM_CONDITIONAL([HAVE_BENCH_PACKAGES], [test -z "$snug_bench_lacks"])
])

# snug profile needs the snug command, libdw, GLib, libiberty, protobuf-c and zlib.
AC_DEFUN([SNUG_CHECK_PROFILE], [
  AC_ARG_ENABLE([profile-command],
    [AS_HELP_STRING([--disable-profile-command], [leave out snug profile, which needs libdw])],
    [], [enable_profile_command=auto])
  AS_IF([test "$enable_command$enable_profile_command" = noauto], [enable_profile_command=no])
  AC_PATH_PROG([PROTOC_C], [protoc-c])

  snug_profile_lacks=
  AS_IF([test "$enable_profile_command" = no], [],
    [test "$enable_command" = no], [snug_profile_lacks="the snug command"],
    [test -z "$PROTOC_C"], [snug_profile_lacks=protoc-c],
    [PKG_CHECK_MODULES([PROFILE], [glib-2.0 >= 2.68 libdw >= 0.178 libprotobuf-c zlib],
      [AC_CHECK_LIB([iberty], [cplus_demangle], [PROFILE_LIBS="$PROFILE_LIBS -liberty"],
        [snug_profile_lacks=libiberty])
       PROFILE_CFLAGS=`echo " $PROFILE_CFLAGS" | sed 's/ -I/ -isystem /g'`],
      [snug_profile_lacks="GLib 2.68, libdw, protobuf-c and zlib"])])

  AS_IF([test -z "$snug_profile_lacks"], [],
    [test "$enable_profile_command" = yes], [AC_MSG_ERROR([snug profile needs $snug_profile_lacks])],
    [AC_MSG_WARN([snug profile is left out: it needs $snug_profile_lacks])
     enable_profile_command=no])
  AM_CONDITIONAL([BUILD_PROFILE_COMMAND], [test "$enable_profile_command" != no])

  AC_PATH_PROG([GO], [go])
  AM_CONDITIONAL([HAVE_GO], [test -n "$GO"])
])

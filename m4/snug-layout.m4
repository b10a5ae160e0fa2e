# What snug layout need.
AC_DEFUN([SNUG_CHECK_LAYOUT], [])

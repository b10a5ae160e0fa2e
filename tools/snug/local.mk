include tools/measure/local.mk

# Builds the libraries, and installs them with the header and a pkg-config file.
#
#   make install PREFIX=$HOME/.local

PREFIX ?= /usr/local
PROFILE ?= release
CARGO_TARGET_DIR ?= $(abspath ../../target)
export CARGO_TARGET_DIR

built := $(CARGO_TARGET_DIR)/$(if $(filter dev,$(PROFILE)),debug,$(PROFILE))
shared := libmorris.$(if $(filter Darwin,$(shell uname)),dylib,so)
version := $(shell sed -n 's/^version = "\(.*\)"/\1/p' ../../Cargo.toml)
root := $(DESTDIR)$(PREFIX)

.PHONY: all install header

all:
	cargo build --locked --profile $(PROFILE) --package morris-tb-c

install: all
	install -d "$(root)/include" "$(root)/lib/pkgconfig"
	install -m 644 include/morris.h "$(root)/include"
	install -m 644 "$(built)/libmorris.a" "$(built)/$(shared)" "$(root)/lib"
	{ echo "prefix=$(PREFIX)"; sed 's/@VERSION@/$(version)/' morris.pc.in; } >"$(root)/lib/pkgconfig/morris.pc"

header:
	MORRIS_WRITE_HEADER=1 cargo test --locked --package morris-tb-c --test header

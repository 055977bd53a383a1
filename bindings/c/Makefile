# Builds the libraries, and installs them with the header and a pkg-config file.
#
#   make install PREFIX=$HOME/.local

PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
PROFILE ?= release
OBJCOPY ?= objcopy
CARGO_TARGET_DIR ?= $(abspath ../../target)
export CARGO_TARGET_DIR

built := $(CARGO_TARGET_DIR)/$(if $(filter dev,$(PROFILE)),debug,$(PROFILE))
# This has the archive to install, and rustc's list of the system libraries that it needs.
own := $(built)/morris-c
version := $(shell sed -n 's/^version = "\(.*\)"/\1/p' ../../Cargo.toml)
calls := $(sort $(shell sed -n 's/^[a-zA-Z ]*\(morris_[a-z_]*\)[^a-z_ ].*/\1/p' include/morris.h))

# Rust's archive exports all that it holds, zstd included, which a program would then get in place of its
# own. So it is linked into one object that exports only our calls.
ifeq ($(shell uname),Darwin)
shared := libmorris.dylib
name := -install_name,$(LIBDIR)/$(shared)
seal = $(CC) -r -nostdlib $(calls:%=-Wl,-u,_%) '-Wl,-exported_symbol,_morris_*' "$(built)/libmorris.a" -o "$(own)/morris.o"
else
shared := libmorris.so
name := -soname,$(shared)
seal = $(LD) -r --gc-sections --force-group-allocation $(calls:%=-u %) "$(built)/libmorris.a" -o "$(own)/morris.o" \
	&& $(OBJCOPY) -R .llvmbc -R .llvmcmd --strip-unneeded $(calls:%=-G %) "$(own)/morris.o"
endif

.PHONY: all install header

all:
	mkdir -p "$(own)"
	cargo rustc --locked --profile $(PROFILE) --package morris-tb-c --lib -- \
		-C "link-arg=-Wl,$(name)" --print "native-static-libs=$(own)/libraries"
	@$(seal)
	$(AR) rcs "$(own)/libmorris.a" "$(own)/morris.o"

install: all
	install -d "$(DESTDIR)$(INCLUDEDIR)" "$(DESTDIR)$(LIBDIR)/pkgconfig"
	install -m 644 include/morris.h "$(DESTDIR)$(INCLUDEDIR)"
	install -m 644 "$(own)/libmorris.a" "$(built)/$(shared)" "$(DESTDIR)$(LIBDIR)"
	{ printf '%s\n' "prefix=$(PREFIX)" "libdir=$(LIBDIR)" "includedir=$(INCLUDEDIR)"; \
		sed -e 's/@VERSION@/$(version)/' -e "s|@LIBRARIES@|$$(cat "$(own)/libraries")|" morris.pc.in; \
	} >"$(DESTDIR)$(LIBDIR)/pkgconfig/morris.pc"

header:
	MORRIS_WRITE_HEADER=1 cargo test --locked --package morris-tb-c --test header

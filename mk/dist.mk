# `make dist` writes a tarball that runs from any folder on glibc 2.28 (RHEL 8), with its libraries and font inside.
# `make dist-check` runs the demo from it under that glibc. Both need Debian 12 on x86-64, and micromamba.
DIST      := $(abspath $(BUILD))/dist
DIST_NAME := jobledger-$(VERSION)-linux-x86_64
DIST_ENV  := $(DIST)/env
# SQLite is held at 3.50 because later builds bring in 40 MB of ICU.
DIST_PACKAGES := sysroot_linux-64=2.28 gcc_linux-64=14 patchelf glib libsqlite=3.50 zlib jansson harfbuzz \
                 libharu libpng gpgme libidn2

.PHONY: dist dist-check
dist: packages $(DIST_ENV)/ready
	rm -rf $(DIST)/$(DIST_NAME)
	PKG_CONFIG_LIBDIR=$(DIST_ENV)/lib/pkgconfig $(MAKE) $(BRISKLY) install BUILD=$(DIST)/build \
	    DESTDIR= PREFIX=$(DIST)/$(DIST_NAME) CC=$(DIST_ENV)/bin/x86_64-conda-linux-gnu-cc CFLAGS=-O2 \
	    CPPFLAGS='-isystem $(DIST_ENV)/include' LDFLAGS='-s -pthread -L$(DIST_ENV)/lib -Wl,-rpath,$(DIST_ENV)/lib'
	packaging/bundle $(DIST_ENV) $(DIST)/$(DIST_NAME) $(FONT)
	tar -C $(DIST) --owner=0 --group=0 --mode=a+rX --sort=name -czf $(BUILD)/$(DIST_NAME).tar.gz $(DIST_NAME)
	@echo Wrote $(BUILD)/$(DIST_NAME).tar.gz

$(DIST_ENV)/ready: mk/dist.mk packaging/borrow-from-debian | packages
	rm -rf $(DIST_ENV)
	CONDA_OVERRIDE_GLIBC=2.28 micromamba create -qy -p $(DIST_ENV) --override-channels -c conda-forge $(DIST_PACKAGES)
	packaging/borrow-from-debian $(DIST_ENV)
	touch $@

dist-check: dist test-packages
	@$(MAKE) $(BRISKLY) demo-files
	packaging/check-dist $(BUILD)/$(DIST_NAME).tar.gz $(DIST_ENV) $(abspath $(BUILD))

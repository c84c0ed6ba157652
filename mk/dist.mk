# `make dist` writes a tarball that runs from any folder on glibc 2.17 (CentOS 7), with its libraries and font inside.
# `make rpm` packs the same files for RHEL, Rocky and Alma. `make dist-check` and `make rpm-check` run the demo from
# them under those systems' glibc. All need Debian 12 on x86-64, and micromamba.
DIST      := $(abspath $(BUILD))/dist
DIST_NAME := jobledger-$(VERSION)-linux-x86_64
DIST_ENV  := $(DIST)/env
DIST_CC   := $(DIST_ENV)/bin/x86_64-conda-linux-gnu-cc
RPM       := $(BUILD)/jobledger-$(VERSION)-1.x86_64.rpm
# SQLite is held at 3.50 because later builds bring in 40 MB of ICU.
DIST_PACKAGES := sysroot_linux-64=2.17 gcc_linux-64=14 patchelf glib libsqlite=3.50 zlib isa-l jansson harfbuzz \
                 libharu libpng gpgme libidn2 liblzma-devel zstd bzip2

# $(call conda_create,GLIBC,FOLDER,PACKAGES)
conda_create = rm -rf $(2) && CONDA_OVERRIDE_GLIBC=$(1) micromamba create -qy -p $(2) --override-channels -c conda-forge $(3)
# $(call check_under,GLIBC,PROGRAM,ENVIRONMENT_WITH_THAT_GLIBC)
check_under = PATCHELF=$(DIST_ENV)/bin/patchelf packaging/check-dist $(1) $(2) $(3) $(abspath $(BUILD))

.PHONY: dist dist-check rpm rpm-check native-demo
dist: packages $(DIST_ENV)/ready
	rm -rf $(DIST)/$(DIST_NAME)
	PKG_CONFIG_LIBDIR=$(DIST_ENV)/lib/pkgconfig $(MAKE) $(BRISKLY) install BUILD=$(DIST)/build \
	    DESTDIR= PREFIX=$(DIST)/$(DIST_NAME) CC=$(DIST_CC) CFLAGS=-O2 \
	    CPPFLAGS='-isystem $(DIST_ENV)/include' LDFLAGS='-s -pthread -L$(DIST_ENV)/lib -Wl,-rpath,$(DIST_ENV)/lib'
	packaging/bundle $(DIST_ENV) $(DIST)/$(DIST_NAME) $(FONT)
	tar -C $(DIST) --owner=0 --group=0 --mode=a+rX --sort=name -czf $(BUILD)/$(DIST_NAME).tar.gz $(DIST_NAME)
	@echo Wrote $(BUILD)/$(DIST_NAME).tar.gz

$(DIST_ENV)/ready: mk/dist.mk packaging/borrow-from-debian | packages
	@tools/install-packages $(DEB_PACKAGES)
	$(call conda_create,2.17,$(DIST_ENV),$(DIST_PACKAGES))
	packaging/borrow-from-debian $(DIST_ENV)
	touch $@

$(DIST)/glibc-%/ready:
	$(call conda_create,$*,$(@D),sysroot_linux-64=$*)
	touch $@

rpm: dist
	@tools/install-packages $(RPM_PACKAGES)
	rpmbuild --quiet -bb --target x86_64-linux -D '_topdir $(DIST)/rpm' -D '_rpmdir $(abspath $(BUILD))' \
	    -D 'version $(VERSION)' -D 'tree $(DIST)/$(DIST_NAME)' packaging/jobledger.spec
	@echo Wrote $(RPM)

native-demo: test-packages
	@$(MAKE) $(BRISKLY) demo-files

dist-check: dist native-demo
	rm -rf $(DIST)/unpacked && mkdir $(DIST)/unpacked
	tar -xzf $(BUILD)/$(DIST_NAME).tar.gz -C $(DIST)/unpacked --strip-components=1
	$(call check_under,2.17,$(DIST)/unpacked/bin/jobledger,$(DIST_ENV))

# RHEL 8 has glibc 2.28, and RHEL 9 has 2.34.
rpm-check: rpm native-demo $(DIST)/glibc-2.28/ready $(DIST)/glibc-2.34/ready
	packaging/unpack-rpm $(RPM) $(DIST)/installed
	$(call check_under,2.28,$(DIST)/installed/usr/bin/jobledger,$(DIST)/glibc-2.28)
	$(call check_under,2.34,$(DIST)/installed/usr/bin/jobledger,$(DIST)/glibc-2.34)

# The Debian and Ubuntu packages that each target needs. `make demo` and `make test` install those that are missing.
RUN_PACKAGES   := fonts-wqy-microhei tzdata
BUILD_PACKAGES := gcc libc6-dev pkg-config gettext libglib2.0-dev libsqlite3-dev zlib1g-dev libisal-dev libarchive-dev \
                  libjansson-dev libgmime-3.0-dev libharfbuzz-dev libcsv-dev libhpdf-dev libpng-dev \
                  $(RUN_PACKAGES)
TEST_PACKAGES  := check poppler-utils qpdf sqlite3 msmtp python3 man-db strace xz-utils zstd bzip2
LINT_PACKAGES  := clang-format clang-tidy
DEB_PACKAGES   := dpkg-dev
RPM_PACKAGES   := rpm cpio

# Ubuntu has Chromium only as a snap. There the test of review.html's scripts runs if the browser is installed.
BROWSER_PACKAGE = $(if $(shell grep -sx 'ID=debian' /etc/os-release),chromium)

# Options for the make that builds once the packages are there: quiet, and on several cores unless -j was given.
BRISKLY = --silent $(if $(filter -j%,$(MAKEFLAGS)),,-j4)

.PHONY: packages test-packages lint-packages test
packages:
	@tools/install-packages $(BUILD_PACKAGES)

test-packages:
	@tools/install-packages $(BUILD_PACKAGES) $(TEST_PACKAGES) $(BROWSER_PACKAGE)

lint-packages:
	@tools/install-packages $(LINT_PACKAGES)

test: test-packages
	@echo Building and testing...
	@$(MAKE) $(BRISKLY) check

# Plain `make` installs nothing; it names the cure before the compiler prints pages of errors.
$(LIB_OBJECTS) $(call objects,$(CLI_SOURCES)): | $(BUILD)/libraries.found
$(BUILD)/libraries.found:
	@pkg-config --print-errors --short-errors --exists $(PACKAGES) && msgfmt --version >/dev/null && \
	    $(CC) $(CPPFLAGS) -E -include csv.h -include hpdf.h -x c /dev/null >/dev/null || { \
	    echo 'Something that the build needs is missing. On Debian or Ubuntu run `make packages`; for other' \
	         'systems see docs/install.md.' >&2; exit 1; }
	@mkdir -p $(@D) && touch $@

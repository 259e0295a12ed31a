# glspy finds its parts beside its own file, so they share a folder, and bin/glspy is a link into it.

PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib
VERSION := $(subst ",,$(lastword $(file <common/base/version.h)))

.PHONY: install uninstall deb

# The paths travel in the environment, where spaces and quotes in them do no harm.
install uninstall: export GLSPY_PREFIX = $(PREFIX)
install uninstall: export GLSPY_LIBDIR = $(LIBDIR)
install uninstall: export GLSPY_DESTDIR = $(DESTDIR)

install: all
	@packaging/install.sh install $(BUILD) $(VERSION)

uninstall:
	@packaging/install.sh uninstall

deb:
	@tools/packages.sh install deb
	@rm -rf $(BUILD)/deb
	@$(MAKE) --no-print-directory -s -j$(JOBS) install DESTDIR=$(BUILD)/deb PREFIX=/usr LIBDIR=/usr/lib/$(MACHINE)
	@packaging/deb.sh $(BUILD)/deb $(VERSION) $(BUILD)

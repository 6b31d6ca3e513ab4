AM_CPPFLAGS = -D_GNU_SOURCE -include config.h -I$(srcdir)/doctor -DSYSCONFDIR='"$(sysconfdir)"' -DPKGLIBDIR='"$(pkglibdir)"' \
	$(DEPS_CFLAGS)
AM_CFLAGS = -std=gnu11 -pthread $(STRICT_CFLAGS) $(SANITIZER_CFLAGS)
LDADD = libdoctor.a $(DEPS_LIBS)

bin_PROGRAMS = rocm-doctor
rocm_doctor_SOURCES = doctor/main.c
if STATIC_BUILD
rocm_doctor_LDFLAGS = -static
endif

ARFLAGS = cr
noinst_LIBRARIES = libdoctor.a
nodist_libdoctor_a_SOURCES = embedded-data.c
libdoctor_a_SOURCES = \
	checks/all.c \
	checks/bare-clang.c \
	checks/bitcode.c \
	checks/cmake-configure.c \
	checks/cmake.c checks/cmake.h \
	checks/compile.c checks/compile.h \
	checks/compiler.c \
	checks/cuda-wrappers.c \
	checks/deprecated.c \
	checks/environment.c \
	checks/farm.c \
	checks/gpu-devices.c \
	checks/gpu-driver.c \
	checks/gpu-variables.c \
	checks/gpu.c checks/gpu.h \
	checks/hip-headers.c checks/hip-headers.h \
	checks/hip-version.c \
	checks/hipconfig.c \
	checks/hiprtc.c \
	checks/host-toolchain.c \
	checks/include-order.c \
	checks/install.c \
	checks/installs-links.c \
	checks/installs-lists.c \
	checks/installs-survey.c \
	checks/installs.c checks/installs.h \
	checks/kernels-binary.c \
	checks/kernels-coverage.c \
	checks/kernels-forms.c \
	checks/kernels-remedy.c \
	checks/kernels.c checks/kernels.h \
	checks/known-issues.c \
	checks/loader-binary.c \
	checks/loader-faults.c \
	checks/loader-missing.c \
	checks/loader.c checks/loader.h \
	checks/packaging-files.c \
	checks/packaging-text.c \
	checks/packaging.c checks/packaging.h \
	checks/resource-dir.c \
	checks/tools.c \
	checks/wheels-devel.c \
	checks/wheels-gpus.c \
	checks/wheels.c checks/wheels.h \
	doctor/base/arena.c doctor/base/arena.h \
	doctor/base/attachment.h \
	doctor/base/clock.h \
	doctor/base/file.c doctor/base/file.h \
	doctor/base/identifier.h \
	doctor/base/lines.c doctor/base/lines.h \
	doctor/base/list.c doctor/base/list.h \
	doctor/base/map.c doctor/base/map.h \
	doctor/base/mask.c doctor/base/mask.h \
	doctor/base/needles.c doctor/base/needles.h \
	doctor/base/path.c doctor/base/path.h \
	doctor/base/progress.c doctor/base/progress.h \
	doctor/base/shell.c doctor/base/shell.h \
	doctor/base/str.c doctor/base/str.h \
	doctor/base/utf8.c doctor/base/utf8.h \
	doctor/base/vars.c doctor/base/vars.h \
	doctor/base/version.c doctor/base/version.h \
	doctor/commands/binary.c \
	doctor/commands/check.c \
	doctor/commands/command.c doctor/commands/command.h \
	doctor/commands/diff.c \
	doctor/commands/env.c \
	doctor/commands/explain.c \
	doctor/commands/farm.c \
	doctor/commands/help.c \
	doctor/commands/list.c \
	doctor/commands/open_catalog.c \
	doctor/commands/open_modules.c doctor/commands/open_modules.h \
	doctor/commands/open_subject.c \
	doctor/commands/options.c doctor/commands/options.h \
	doctor/commands/scan.c \
	doctor/commands/scan_attachments.c \
	doctor/commands/snapshot.c \
	doctor/explain/diagnosis.c doctor/explain/diagnosis.h \
	doctor/explain/install.c \
	doctor/explain/reading.c doctor/explain/reading.h \
	doctor/formats/assignments.c doctor/formats/assignments.h \
	doctor/formats/bitcode.c doctor/formats/bitcode.h \
	doctor/formats/bundle.c doctor/formats/bundle.h \
	doctor/formats/bytes.h \
	doctor/formats/clang_config.c doctor/formats/clang_config.h \
	doctor/formats/clang_verbose.c doctor/formats/clang_verbose.h \
	doctor/formats/cmake.c doctor/formats/cmake.h \
	doctor/formats/cmake_cache.c doctor/formats/cmake_cache.h \
	doctor/formats/compile_commands.c doctor/formats/compile_commands.h \
	doctor/formats/condition.c doctor/formats/condition.h \
	doctor/formats/directives.c doctor/formats/directives.h \
	doctor/formats/elf.c doctor/formats/elf.h \
	doctor/formats/elf_symbols.c \
	doctor/formats/farm_manifest.c doctor/formats/farm_manifest.h \
	doctor/formats/gpu_code.c doctor/formats/gpu_code.h \
	doctor/formats/hip_version.c doctor/formats/hip_version.h \
	doctor/formats/ini.c doctor/formats/ini.h \
	doctor/formats/json_member.c doctor/formats/json_member.h \
	doctor/formats/kpack.c doctor/formats/kpack.h \
	doctor/formats/ld_cache.c doctor/formats/ld_cache.h \
	doctor/formats/log.c doctor/formats/log.h \
	doctor/formats/log_characters.c doctor/formats/log_characters.h \
	doctor/formats/log_line.c doctor/formats/log_line.h \
	doctor/formats/log_source.c doctor/formats/log_source.h \
	doctor/formats/package_lists.c doctor/formats/package_lists.h \
	doctor/formats/stanzas.c doctor/formats/stanzas.h \
	doctor/formats/stream.c doctor/formats/stream.h \
	doctor/formats/tokens.c doctor/formats/tokens.h \
	doctor/host/access.c doctor/host/access.h \
	doctor/host/answer_formats.c \
	doctor/host/answers.c \
	doctor/host/child.c doctor/host/child.h \
	doctor/host/cmake.c doctor/host/cmake.h \
	doctor/host/content.c doctor/host/content.h \
	doctor/host/directory.c \
	doctor/host/gpu_code.c doctor/host/gpu_code.h \
	doctor/host/hiprtc.c doctor/host/hiprtc.h \
	doctor/host/host.c doctor/host/host.h \
	doctor/host/internal.h \
	doctor/host/inventory.c doctor/host/inventory.h \
	doctor/host/libraries.c doctor/host/libraries.h \
	doctor/host/modules.c doctor/host/modules.h \
	doctor/host/packages.c doctor/host/packages.h \
	doctor/host/probe.c doctor/host/probe.h \
	doctor/host/records.c doctor/host/records.h \
	doctor/host/resolve.c \
	doctor/host/scratch.c doctor/host/scratch.h \
	doctor/host/search.c \
	doctor/host/snapshot.h \
	doctor/host/snapshot_load.c \
	doctor/host/snapshot_save.c \
	doctor/host/staged.c doctor/host/staged.h \
	doctor/host/startup.c doctor/host/startup.h \
	doctor/judge/check.c doctor/judge/check.h \
	doctor/judge/facts.c doctor/judge/facts.h \
	doctor/judge/known_issues.c doctor/judge/known_issues.h \
	doctor/judge/module.c doctor/judge/module.h \
	doctor/judge/module_facts.c \
	doctor/judge/remedy.h \
	doctor/judge/remedy_files.c \
	doctor/judge/remedy_flags.c \
	doctor/judge/remedy_wheels.c doctor/judge/remedy_wheels.h \
	doctor/judge/requirements.c doctor/judge/requirements.h \
	doctor/judge/runner.c doctor/judge/runner.h \
	doctor/judge/selection.c doctor/judge/selection.h \
	doctor/judge/settings.c doctor/judge/settings.h \
	doctor/judge/subject.c doctor/judge/subject.h \
	doctor/model/arguments.c doctor/model/arguments.h \
	doctor/model/build.c doctor/model/build.h \
	doctor/model/catalog.c doctor/model/catalog.h \
	doctor/model/clang.c doctor/model/clang.h \
	doctor/model/clang_driver.c \
	doctor/model/cmake.c doctor/model/cmake.h \
	doctor/model/cmake_package.c \
	doctor/model/cmake_values.c doctor/model/cmake_values.h \
	doctor/model/code_fit.c doctor/model/code_fit.h \
	doctor/model/code_store.c doctor/model/code_store.h \
	doctor/model/components.c doctor/model/components.h \
	doctor/model/data.c doctor/model/data.h \
	doctor/model/device_libs.c doctor/model/device_libs.h \
	doctor/model/discovery.c doctor/model/discovery.h \
	doctor/model/farm.c doctor/model/farm.h \
	doctor/model/farm_plan.c \
	doctor/model/flags.c doctor/model/flags.h \
	doctor/model/gcc.c doctor/model/gcc.h \
	doctor/model/gpu.c doctor/model/gpu.h \
	doctor/model/gpu_filters.c \
	doctor/model/headers.c doctor/model/headers.h \
	doctor/model/hip_detection.c doctor/model/hip_detection.h \
	doctor/model/hipcc.c doctor/model/hipcc.h \
	doctor/model/hipcc_dialect.c doctor/model/hipcc_dialect.h \
	doctor/model/include_path.c doctor/model/include_path.h \
	doctor/model/install.c doctor/model/install.h \
	doctor/model/leads.c doctor/model/leads.h \
	doctor/model/linker.c doctor/model/linker.h \
	doctor/model/loader.c doctor/model/loader.h \
	doctor/model/loader_system.c doctor/model/loader_system.h \
	doctor/model/privacy.c doctor/model/privacy.h \
	doctor/model/profile.c doctor/model/profile.h \
	doctor/model/profile_keys.c doctor/model/profile_keys.h \
	doctor/model/profile_names.c doctor/model/profile_names.h \
	doctor/model/system.c doctor/model/system.h \
	doctor/model/targets.c doctor/model/targets.h \
	doctor/model/wheels.c doctor/model/wheels.h \
	doctor/model/wheels_devel.c \
	doctor/model/wheels_families.c \
	doctor/model/wheels_torch.c \
	doctor/model/wrapper.c doctor/model/wrapper.h \
	doctor/report/comparison.c doctor/report/comparison.h \
	doctor/report/comparison_print.c \
	doctor/report/farm.c doctor/report/farm.h \
	doctor/report/finding.c doctor/report/finding.h \
	doctor/report/fix.c doctor/report/fix.h \
	doctor/report/json.c doctor/report/json.h \
	doctor/report/junit.c doctor/report/junit.h \
	doctor/report/manual.c doctor/report/manual.h \
	doctor/report/markdown.c doctor/report/markdown.h \
	doctor/report/report.c doctor/report/report.h \
	doctor/report/sarif.c doctor/report/sarif.h \
	doctor/report/text.c doctor/report/text.h \
	doctor/report/text_layout.c \
	doctor/report/waivers.c doctor/report/waivers.h \
	doctor/scan/build.h \
	doctor/scan/build_cache.c \
	doctor/scan/build_commands.c \
	doctor/scan/build_essence.c \
	doctor/scan/build_findings.c \
	doctor/scan/build_flags.c \
	doctor/scan/build_paths.c \
	doctor/scan/declarations.c \
	doctor/scan/guards.c \
	doctor/scan/lanes.c \
	doctor/scan/project.c \
	doctor/scan/rule_findings.c \
	doctor/scan/rules.c doctor/scan/rules.h \
	doctor/scan/scan.c doctor/scan/scan.h \
	doctor/scan/script.c \
	doctor/scan/sieve.c \
	doctor/scan/source.c doctor/scan/source.h \
	doctor/scan/syntax.c \
	doctor/scan/tree.c doctor/scan/tree.h \
	doctor/store/farm_writer.c doctor/store/farm_writer.h \
	doctor/store/files.c doctor/store/files.h \
	doctor/store/snapshot_writer.c doctor/store/snapshot_writer.h

# The folders are prerequisites too, so that removing a file from one is noticed.
finding_texts = $(sort $(wildcard $(srcdir)/checks/data/findings/*.ini))
shipped_data = $(wildcard $(addprefix $(srcdir)/,layouts layouts/* checks/data checks/data/* checks/data/*/*))

embedded-data.c: doctor/embed-data.sh $(shipped_data)
	$(AM_V_GEN)$(SHELL) $(srcdir)/doctor/embed-data.sh $(srcdir) >$@.tmp && mv $@.tmp $@

dist_man_MANS = man/rocm-doctor.1 man/rocm-doctor-profile.5 man/rocm-doctor-packaging.7
nodist_man_MANS = rocm-doctor-findings.7

rocm-doctor-findings.7: man/findings.awk $(finding_texts)
	$(AM_V_GEN)$(AWK) -f $(srcdir)/man/findings.awk $(finding_texts) >$@.tmp && mv $@.tmp $@

# Under the prefix, where each shell looks; set these on make's command line for other places.
bashcompletiondir = $(datadir)/bash-completion/completions
fishcompletiondir = $(datadir)/fish/vendor_completions.d
zshcompletiondir = $(datadir)/zsh/site-functions
dist_bashcompletion_DATA = doctor/completion/rocm-doctor.bash
dist_fishcompletion_DATA = doctor/completion/rocm-doctor.fish
dist_zshcompletion_DATA = doctor/completion/_rocm-doctor
dist_doc_DATA = README.md

# What a loadable check is built with, and where it goes.
if !STATIC_BUILD
include_HEADERS = doctor/rocm-doctor.h
pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = rocm-doctor.pc
dist_doc_DATA += doctor/example-check.c
dist_man_MANS += man/rocm-doctor-check.3

install-exec-local:
	$(MKDIR_P) "$(DESTDIR)$(pkglibdir)/checks"

# Other packages' checks stay.
uninstall-local:
	rmdir "$(DESTDIR)$(pkglibdir)/checks" "$(DESTDIR)$(pkglibdir)" 2>/dev/null || true
endif

CLEANFILES = embedded-data.c rocm-doctor-findings.7
EXTRA_DIST = CONTRIBUTING.md LICENSE quickstart doctor/embed-data.sh man/findings.awk \
	checks/data layouts tests/bench tests/cli tests/fuzz tests/real tests/unit/scratch.h tests/unit/unit.h

dist-hook:
	find $(distdir) -name __pycache__ -prune -exec rm -r {} +

if HAVE_CMOCKA
check_PROGRAMS = \
	tests/unit/test_base \
	tests/unit/test_formats \
	tests/unit/test_gpu_code \
	tests/unit/test_host \
	tests/unit/test_ini \
	tests/unit/test_log \
	tests/unit/test_preprocessor \
	tests/unit/test_properties
TESTS = $(check_PROGRAMS)
$(check_PROGRAMS): LDADD += $(CMOCKA_LIBS)
endif

run_python = PYTHONDONTWRITEBYTECODE=1 $(PYTHON)

check-local: rocm-doctor
	$(run_python) $(srcdir)/tests/cli/run.py --doctor $(abs_builddir)/rocm-doctor

check-real: rocm-doctor
	$(run_python) $(srcdir)/tests/real/run.py --doctor $(abs_builddir)/rocm-doctor

bench: rocm-doctor
	$(run_python) $(srcdir)/tests/bench/run.py --doctor $(abs_builddir)/rocm-doctor

.PHONY: check-real bench

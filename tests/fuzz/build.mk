# Builds the fuzzer in the current directory. run.sh sets SOURCE, and CONFIGURED to an ordinary build.
CLANG ?= clang
SANITIZERS = -fsanitize=address,undefined -fno-sanitize-recover=all
FLAGS = -std=gnu11 -O1 -gline-tables-only -pthread $(SANITIZERS) -D_GNU_SOURCE -DSYSCONFDIR='"/etc"' \
	-include $(CONFIGURED)/config.h -I$(SOURCE)/doctor
LIBRARIES = $(shell sed -nE 's/^(DEPS_LIBS|LIBS) = //p' $(CONFIGURED)/Makefile)

objects_of = $(patsubst $(SOURCE)/%.c,%.o,$(wildcard $(addprefix $(SOURCE)/,$(1))))
parsers = $(call objects_of,doctor/base/*.c doctor/formats/*.c doctor/host/*.c doctor/scan/*.c \
	doctor/model/profile*.c doctor/report/waivers.c)
targets = $(call objects_of,tests/fuzz/*.c)

# Whatever else the parsers call comes, uninstrumented, from the ordinary build.
fuzzer: $(targets) $(parsers) $(CONFIGURED)/libdoctor.a
	$(CLANG) -pthread $(SANITIZERS) -fsanitize=fuzzer -o $@ $^ $(LIBRARIES)

$(targets) $(parsers): %.o: $(SOURCE)/%.c
	@mkdir -p $(@D)
	$(CLANG) $(FLAGS) -fsanitize=fuzzer-no-link -MMD -MP -c -o $@ $<

-include $(targets:.o=.d) $(parsers:.o=.d)

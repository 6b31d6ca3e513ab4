#include "model/targets.h"

#include <string.h>

#include "base/str.h"
#include "model/data.h"

enum { MACHINE, WAVEFRONT, CLANGS, GENERIC, FIRST_FEATURE };

const struct processor *processor_find(const char *name)
{
    const strings columns = strings_words(ini_get(data_section("gpus.ini", "processors"), name));
    if (columns.count < FIRST_FEATURE)
        return NULL;
    struct processor *processor = NEW(struct processor);
    long machine = 0;
    processor->name = name;
    processor->elf_machine = str_to_long(columns.items[MACHINE], 0, &machine) ? (int)machine : 0;
    processor->wavefront_size = str_leading_int(columns.items[WAVEFRONT]);
    processor->clangs = columns.items[CLANGS];
    processor->generic = str_equal(columns.items[GENERIC], "none") ? NULL : columns.items[GENERIC];
    processor->features = (strings){columns.items + FIRST_FEATURE, columns.count - FIRST_FEATURE};
    return processor;
}

strings processor_names(void)
{
    strings names = {0};
    FOR_EACH (entry, data_section("gpus.ini", "processors")->entries)
        strings_add(&names, entry->key);
    return names;
}

const char *target_processor(const char *target)
{
    return str_until(target, ":");
}

const char *target_feature_problem(const char *target)
{
    const struct processor *processor = processor_find(target_processor(target));
    const strings parts = strings_split(target, ':');
    strings seen = {0};
    for (size_t i = 1; processor && i < parts.count; i++) {
        const char *feature = str_until(parts.items[i], "+-");
        if (!strings_contain(processor->features, feature))
            return str_format("%s has no feature '%s'", processor->name, feature);
        if (strlen(parts.items[i]) != strlen(feature) + 1)
            return str_format("write %s+ or %s-", feature, feature);
        if (strings_contain(seen, feature))
            return str_format("%s is given twice", feature);
        strings_add(&seen, feature);
    }
    return NULL;
}

const char *target_isa_library(const char *target)
{
    const char *processor = target_processor(target);
    return str_format("oclc_isa_version_%s", str_or(str_after(processor, "gfx"), processor));
}

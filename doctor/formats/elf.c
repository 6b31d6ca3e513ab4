#include "formats/elf.h"

#include <gelf.h>
#include <inttypes.h>
#include <limits.h>
#include <string.h>

#include "base/file.h"
#include "base/str.h"

/* Program headers are used throughout, because the loader needs no section and tools may strip them. */
struct image {
    Elf *elf;
    int fd;
    uint64_t size;
    LIST(GElf_Phdr) segments;
};

enum { LARGEST_DYNAMIC_SEGMENT = 1 << 20 };

static void end_image(const struct image *image)
{
    elf_end(image->elf);
}

static uint64_t offset_of_address(const struct image *image, uint64_t address)
{
    FOR_EACH (segment, image->segments)
        if (segment->p_type == PT_LOAD && address - segment->p_vaddr < segment->p_filesz)
            return address - segment->p_vaddr + segment->p_offset;
    return image->size;
}

/* A string table can be many megabytes, so single strings are read from it. */
static const char *string_at(const struct image *image, uint64_t offset)
{
    char text[PATH_MAX];
    return str_slice(text, strnlen(text, file_read_at(image->fd, text, sizeof text, offset)));
}

static const char *read_dynamic(const struct image *image, const GElf_Phdr *segment,
                                struct elf_summary *summary)
{
    Elf_Data *data =
        segment->p_filesz <= LARGEST_DYNAMIC_SEGMENT
            ? elf_getdata_rawchunk(image->elf, (int64_t)segment->p_offset, segment->p_filesz, ELF_T_DYN)
            : NULL;
    if (!data)
        return "corrupt in its dynamic segment";
    uint64_t table = image->size;
    GElf_Dyn entry;
    for (int i = 0; gelf_getdyn(data, i, &entry) && entry.d_tag != DT_NULL; i++)
        if (entry.d_tag == DT_STRTAB)
            table = offset_of_address(image, entry.d_un.d_ptr);
    for (int i = 0; gelf_getdyn(data, i, &entry) && entry.d_tag != DT_NULL; i++) {
        if (entry.d_tag == DT_NEEDED)
            strings_add(&summary->needed, string_at(image, table + entry.d_un.d_val));
        else if (entry.d_tag == DT_SONAME)
            summary->soname = string_at(image, table + entry.d_un.d_val);
    }
    return NULL;
}

static const char *read_segments(struct image *image, const GElf_Ehdr *header, struct elf_summary *summary)
{
    for (int i = 0; i < header->e_phnum; i++) {
        GElf_Phdr segment;
        if (!gelf_getphdr(image->elf, i, &segment))
            return "cut off or corrupt in its program headers";
        if (segment.p_filesz > image->size ||
            (segment.p_filesz && segment.p_offset > image->size - segment.p_filesz))
            return str_format("cut off at %" PRIu64 " bytes", image->size);
        LIST_PUSH(&image->segments, segment);
    }
    FOR_EACH (segment, image->segments)
        if (segment->p_type == PT_DYNAMIC && segment->p_filesz)
            return read_dynamic(image, segment, summary);
    return NULL;
}

struct elf_summary elf_read(int fd, uint64_t size)
{
    struct elf_summary summary = {0};
    char magic[SELFMAG];
    summary.is_elf = file_read_at(fd, magic, SELFMAG, 0) == SELFMAG && memcmp(magic, ELFMAG, SELFMAG) == 0;
    if (!summary.is_elf)
        return summary;
    elf_version(EV_CURRENT);
    __attribute__((cleanup(end_image))) struct image image = {
        .elf = elf_begin(fd, ELF_C_READ, NULL), .fd = fd, .size = size};
    GElf_Ehdr header;
    if (!image.elf || !gelf_getehdr(image.elf, &header)) {
        summary.damage = "cut off or corrupt in its ELF header";
        return summary;
    }
    summary.bits = header.e_ident[EI_CLASS] == ELFCLASS32 ? 32 : 64;
    summary.machine = header.e_machine;
    summary.damage = read_segments(&image, &header, &summary);
    return summary;
}

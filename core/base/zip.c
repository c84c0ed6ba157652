/* The records are those of PKWARE's APPNOTE, 4.3.7, 4.3.12 and 4.3.16. libarchive's writer would bring in a library of
 * ciphers. */
#include "core/base/zip.h"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>

/* The fields that a member's header and its entry in the directory have in common, and where its checksum begins. */
enum { COMMON_AT = 4, COMMON_SIZE = 26, CHECKSUM_AT = 14, NAME_AT = 30 };
enum { VERSION_NEEDED = 20, FIRST_OF_JANUARY_1980 = 0x21, DEFLATED = 8, CHUNK = 16 << 10 };

struct Zip {
    GString *bytes, *directory;
    struct isal_zstream stream;
    uint8_t workspace[ISAL_DEF_LVL1_DEFAULT];
    size_t members;
    size_t header, name_size; /* of the last member */
    uint32_t checksum;
};

/* Puts numbers of `width` bytes each, the low byte first. */
#define PUT(out, width, ...) put(out, width, (const size_t[]){__VA_ARGS__}, G_N_ELEMENTS(((size_t[]){__VA_ARGS__})))
static void put(GString *out, size_t width, const size_t *numbers, size_t count) {
    for (size_t i = 0; i < count * width; i++)
        g_string_append_c(out, (char)(numbers[i / width] >> i % width * 8));
}

Zip *zip_new(void) {
    Zip *zip = g_new0(Zip, 1);
    zip->bytes = g_string_new(NULL);
    zip->directory = g_string_new(NULL);
    return zip;
}

void zip_write(Zip *zip, Span bytes) {
    zip->checksum = crc32_gzip_refl(zip->checksum, (const uint8_t *)bytes.at, bytes.size);
    zip->stream.next_in = (uint8_t *)bytes.at;
    zip->stream.avail_in = (uint32_t)bytes.size;
    do {
        uint8_t chunk[CHUNK];
        zip->stream.next_out = chunk;
        zip->stream.avail_out = CHUNK;
        isal_deflate(&zip->stream);
        g_string_append_len(zip->bytes, (const char *)chunk, CHUNK - zip->stream.avail_out);
    } while (zip->stream.avail_out == 0);
}

static void end_member(Zip *zip) {
    if (zip->members == 0)
        return;
    zip->stream.end_of_stream = true;
    zip_write(zip, span_of(""));
    g_autoptr(GString) sizes = g_string_new(NULL);
    PUT(sizes, 4, zip->checksum, zip->stream.total_out, zip->stream.total_in);
    g_string_overwrite_len(zip->bytes, zip->header + CHECKSUM_AT, sizes->str, (gssize)sizes->len);
    PUT(g_string_append(zip->directory, "PK\1\2"), 2, VERSION_NEEDED);
    g_string_append_len(zip->directory, zip->bytes->str + zip->header + COMMON_AT, COMMON_SIZE);
    PUT(zip->directory, 2, 0, 0, 0); /* no comment, the first disk, no attributes */
    PUT(zip->directory, 4, 0, zip->header);
    g_string_append_len(zip->directory, zip->bytes->str + zip->header + NAME_AT, (gssize)zip->name_size);
}

void zip_begin(Zip *zip, const char *name) {
    end_member(zip);
    zip->members++;
    zip->header = zip->bytes->len;
    zip->name_size = strlen(name);
    zip->checksum = 0;
    isal_deflate_init(&zip->stream);
    zip->stream.level = 1;
    zip->stream.level_buf = zip->workspace;
    zip->stream.level_buf_size = sizeof zip->workspace;
    PUT(g_string_append(zip->bytes, "PK\3\4"), 2, VERSION_NEEDED, 0, DEFLATED, 0, FIRST_OF_JANUARY_1980);
    PUT(zip->bytes, 4, 0, 0, 0); /* end_member() fills these in */
    PUT(zip->bytes, 2, zip->name_size, 0);
    g_string_append(zip->bytes, name);
}

GBytes *zip_finish(Zip *zip) {
    end_member(zip);
    GString *bytes = zip->bytes;
    const size_t directory_at = bytes->len;
    g_string_append_len(bytes, zip->directory->str, (gssize)zip->directory->len);
    PUT(g_string_append(bytes, "PK\5\6"), 2, 0, 0, zip->members, zip->members);
    PUT(bytes, 4, zip->directory->len, directory_at);
    PUT(bytes, 2, 0);
    g_string_free(zip->directory, true);
    g_free(zip);
    return g_string_free_to_bytes(bytes);
}

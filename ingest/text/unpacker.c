/* libarchive unpacks all but gzip. Its gzip filter does not check the CRC, so a damaged file would give wrong digits
 * with no error. ISA-L checks it, and is over three times as fast as zlib. */
#include "ingest/text/unpacker.h"

#include "core/base/span.h"

#include <archive.h>
#include <errno.h>
#include <isa-l/igzip_lib.h>
#include <unistd.h>

enum { BLOCK_SIZE = 64 << 10, MAGIC_SIZE = 4 };

typedef enum { AT_MEMBER, IN_PLAIN, IN_GZIP, IN_ARCHIVE, AT_END } Position;

struct Unpacker {
    int fd;
    Position position;
    const char *kind;           /* of compression; NULL if there has been none */
    struct inflate_state *gzip; /* NULL until there is some */
    struct archive *archive;
    int64_t offset, archive_begins;
    int64_t content_ends; /* the offset after the last byte given to libarchive that is not zero */
    GError *failure;
    Span unread; /* of `block` */
    char block[BLOCK_SIZE];
};

Unpacker *unpacker_new(int fd) {
    Unpacker *unpacker = g_new0(Unpacker, 1);
    unpacker->fd = fd;
    unpacker->unread.at = unpacker->block;
    return unpacker;
}

void unpacker_free(Unpacker *unpacker) {
    if (!unpacker)
        return;
    g_free(unpacker->gzip);
    archive_read_free(unpacker->archive);
    close(unpacker->fd);
    g_clear_error(&unpacker->failure);
    g_free(unpacker);
}

int64_t unpacker_offset(const Unpacker *unpacker) {
    return unpacker->offset;
}

/* 0 at the end, and on a failure. */
static size_t read_file(Unpacker *unpacker, void *into, size_t size) {
    const ssize_t count = unpacker->failure ? 0 : TEMP_FAILURE_RETRY(read(unpacker->fd, into, size));
    if (count < 0)
        return fail(&unpacker->failure, "%s", g_strerror(errno));
    unpacker->offset += count;
    return (size_t)count;
}

/* False if the file ends before `size` bytes are unread. */
static bool read_ahead(Unpacker *unpacker, size_t size) {
    Span *unread = &unpacker->unread;
    while (unread->size < size) {
        unread->at = memmove(unpacker->block, unread->at, unread->size);
        const size_t count = read_file(unpacker, unpacker->block + unread->size, BLOCK_SIZE - unread->size);
        if (count == 0)
            return false;
        unread->size += count;
    }
    return true;
}

static void fail_damaged(Unpacker *unpacker, const char *state) {
    if (!unpacker->failure)
        fail(&unpacker->failure, "the %s file is %s; copy or export it again", unpacker->kind, state);
}

static size_t read_plain(Unpacker *unpacker, void *into, size_t size) {
    size_t count = MIN(size, unpacker->unread.size);
    memcpy(into, unpacker->unread.at, count);
    unpacker->unread = span_skip(unpacker->unread, count);
    if (count == 0)
        count = read_file(unpacker, into, size);
    if (count == 0)
        unpacker->position = AT_END;
    return count;
}

static void open_gzip(Unpacker *unpacker) {
    /* ISA-L 2.30 loses its place in a header that comes in two parts. */
    read_ahead(unpacker, BLOCK_SIZE / 2);
    if (!unpacker->gzip)
        unpacker->gzip = g_new(struct inflate_state, 1);
    isal_inflate_init(unpacker->gzip);
    unpacker->gzip->crc_flag = ISAL_GZIP;
}

static size_t read_gzip(Unpacker *unpacker, void *into, size_t size) {
    struct inflate_state *gzip = unpacker->gzip;
    const bool has_input = read_ahead(unpacker, 1);
    gzip->next_in = (uint8_t *)unpacker->unread.at;
    gzip->avail_in = (uint32_t)unpacker->unread.size;
    gzip->next_out = into;
    gzip->avail_out = (uint32_t)size;
    const int status = isal_inflate(gzip);
    unpacker->unread = (Span){(const char *)gzip->next_in, gzip->avail_in};
    if (status != ISAL_DECOMP_OK)
        fail_damaged(unpacker, "damaged");
    else if (gzip->block_state == ISAL_BLOCK_FINISH)
        unpacker->position = AT_MEMBER;
    else if (!has_input && gzip->avail_out == size)
        fail_damaged(unpacker, "cut off");
    return size - gzip->avail_out;
}

static la_ssize_t feed_archive(G_GNUC_UNUSED struct archive *archive, void *data, const void **block) {
    Unpacker *unpacker = data;
    read_ahead(unpacker, 1);
    const Span fed = unpacker->unread;
    unpacker->unread.size = 0;
    size_t zeros = 0;
    while (zeros < fed.size && fed.at[fed.size - zeros - 1] == '\0')
        zeros++;
    if (zeros < fed.size)
        unpacker->content_ends = unpacker->offset - (int64_t)zeros;
    *block = fed.at;
    return (la_ssize_t)fed.size;
}

static void open_archive(Unpacker *unpacker) {
    struct archive *archive = unpacker->archive = archive_read_new();
    struct archive_entry *entry = NULL;
    unpacker->archive_begins = unpacker->offset - (int64_t)unpacker->unread.size;
    archive_read_support_filter_xz(archive);
    archive_read_support_filter_zstd(archive);
    archive_read_support_filter_bzip2(archive);
    archive_read_support_format_raw(archive);
    archive_read_support_format_empty(archive);
    const bool opened = archive_read_open(archive, unpacker, NULL, feed_archive, NULL) == ARCHIVE_OK;
    const int status = opened ? archive_read_next_header(archive, &entry) : ARCHIVE_FATAL;
    if (status == ARCHIVE_EOF)
        unpacker->position = AT_END;
    else if (status != ARCHIVE_OK)
        fail_damaged(unpacker, "cut off, damaged or followed by other data");
}

/* libarchive stops without a word at bytes that are not of the same compression. */
static void check_nothing_follows(Unpacker *unpacker) {
    const int64_t consumed = unpacker->archive_begins + archive_filter_bytes(unpacker->archive, -1);
    const void *block = NULL;
    while (unpacker->content_ends <= consumed && feed_archive(NULL, unpacker, &block) > 0)
        continue;
    if (unpacker->content_ends > consumed)
        fail_damaged(unpacker, "followed by other data");
}

static size_t read_archive(Unpacker *unpacker, void *into, size_t size) {
    const la_ssize_t count = archive_read_data(unpacker->archive, into, size);
    if (count > 0)
        return (size_t)count;
    if (count < 0)
        fail_damaged(unpacker, "cut off, damaged or followed by other data");
    else
        check_nothing_follows(unpacker);
    unpacker->position = AT_END;
    return 0;
}

static void begin_member(Unpacker *unpacker) {
    static const struct {
        const char *magic, *kind;
        Position position;
    } KINDS[] = {{"\x1f\x8b", "gzip", IN_GZIP},
                 {"\xfd\x37zX", "xz", IN_ARCHIVE},
                 {"\x28\xb5\x2f\xfd", "zstd", IN_ARCHIVE},
                 {"\x50\x2a\x4d\x18", "zstd", IN_ARCHIVE}, /* the skippable frame that pzstd begins with */
                 {"BZh", "bzip2", IN_ARCHIVE}};
    /* Tapes and block devices pad a member with zeros. */
    while (unpacker->kind && read_ahead(unpacker, 1) && *unpacker->unread.at == '\0')
        unpacker->unread = span_skip(unpacker->unread, 1);
    read_ahead(unpacker, MAGIC_SIZE);
    unpacker->position = IN_PLAIN;
    for (size_t i = 0; i < G_N_ELEMENTS(KINDS); i++)
        if (span_starts(unpacker->unread, KINDS[i].magic)) {
            unpacker->kind = KINDS[i].kind;
            unpacker->position = KINDS[i].position;
        }
    if (unpacker->position == IN_GZIP)
        open_gzip(unpacker);
    else if (unpacker->position == IN_ARCHIVE)
        open_archive(unpacker);
}

size_t unpacker_read(Unpacker *unpacker, void *into, size_t size, GError **error) {
    char *const bytes = into;
    size_t count = 0;
    while (count < size && unpacker->position != AT_END && !unpacker->failure) {
        if (unpacker->position == AT_MEMBER)
            begin_member(unpacker);
        else if (unpacker->position == IN_PLAIN)
            count += read_plain(unpacker, bytes + count, size - count);
        else if (unpacker->position == IN_GZIP)
            count += read_gzip(unpacker, bytes + count, size - count);
        else
            count += read_archive(unpacker, bytes + count, size - count);
    }
    if (unpacker->failure)
        g_propagate_error(error, g_error_copy(unpacker->failure));
    return count;
}

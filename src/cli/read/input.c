/* Reads a file's bytes within the limits, has GIO decode them, and hands out lines or chunks.
 *
 * Lines are slices of one window of text. GDataInputStream would drop the line ends, which a quoted
 * cell must keep, and puts no limit on the length of a line. */
#include "cli/read/input.h"

#include "cli/text/failure.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    CHUNK = 1 << 16,
    FIRST_BYTES = 4096,
    HEAD_BYTES = 1 << 20,
    KEPT_PIPE_BYTES = 16 << 20,
    LARGEST_FILE_GIB = 4,
    MOST_LINES = 400000000,
    LONGEST_CHARACTER = 4
};

#define MARK(text, name)                                                                           \
    { .bytes = {.at = (text), .length = sizeof(text) - 1}, .encoding = (name) }

/* The byte-order marks. UTF-32LE comes before UTF-16LE, whose mark is a prefix of its own. */
static const struct {
    slice bytes;
    const char *encoding;
} MARKS[] = {MARK("\xef\xbb\xbf", NULL),       MARK("\xff\xfe\0\0", "UTF-32LE"),
             MARK("\0\0\xfe\xff", "UTF-32BE"), MARK("\xff\xfe", "UTF-16LE"),
             MARK("\xfe\xff", "UTF-16BE"),     MARK("+/v", "UTF-7")};

/* Returns the number of bytes read, which is 0 at the end and after a failure. */
static size_t read_bytes(input *in, char *room, size_t count) {
    while (!in->drained && !in->error &&
           read_limits_check(in->limits, in->raw->len + in->window->len, &in->error)) {
        if (in->total > (size_t)LARGEST_FILE_GIB << 30)
            return fail(&in->error, "the file is larger than the limit of %d GiB",
                        LARGEST_FILE_GIB);
        struct pollfd waiting = {.fd = in->descriptor, .events = POLLIN};
        if (in->start < 0 && poll(&waiting, 1, read_limits_milliseconds_left(in->limits)) <= 0)
            continue;
        ssize_t got = read(in->descriptor, room, count);
        if (got >= 0) {
            in->total += (size_t)got;
            in->drained = got == 0;
            return (size_t)got;
        }
        if (errno != EINTR && errno != EAGAIN)
            return fail(&in->error, "%s", g_strerror(errno));
    }
    return 0;
}

static bool read_up_to(input *in, size_t length) {
    char room[CHUNK];
    for (size_t got; in->raw->len < length && (got = read_bytes(in, room, CHUNK)) > 0;)
        g_string_append_len(in->raw, room, (gssize)got);
    return !in->error;
}

/* The file's bytes as a GIO stream: first those that have been looked at, and then the others. */
typedef struct ByteStream {
    GInputStream parent;
    input *from;
} ByteStream;
typedef GInputStreamClass ByteStreamClass;

static GType byte_stream_get_type(void);
/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
G_DEFINE_TYPE(ByteStream, byte_stream, G_TYPE_INPUT_STREAM)

static gssize byte_stream_read(GInputStream *stream, void *room, gsize count, GCancellable *cancel,
                               GError **error) {
    input *in = ((ByteStream *)stream)->from;
    (void)cancel, (void)error;
    if (in->replayed == in->raw->len)
        return (gssize)read_bytes(in, room, count);
    count = MIN(count, in->raw->len - in->replayed);
    memcpy(room, in->raw->str + in->replayed, count);
    in->replayed += count;
    return (gssize)count;
}

static void byte_stream_class_init(ByteStreamClass *class) { class->read_fn = byte_stream_read; }
static void byte_stream_init(ByteStream *stream) { (void)stream; }

static void start_stream(input *in) {
    g_autoptr(GInputStream) bytes = g_object_new(byte_stream_get_type(), NULL);
    ((ByteStream *)bytes)->from = in;
    in->replayed = 0;
    g_clear_object(&in->stream);
    in->stream = in->converter ? g_converter_input_stream_new(bytes, in->converter)
                               : g_steal_pointer(&bytes);
}

bool input_open(input *in, const char *path, bool keep, read_limits *limits) {
    *in = (input){.limits = limits, .raw = g_string_new(NULL), .window = g_string_new(NULL)};
    in->rest.at = in->window->str;
    in->descriptor =
        strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    struct stat status;
    if (in->descriptor < 0 || fstat(in->descriptor, &status) != 0)
        return fail(&in->error, "%s", g_strerror(errno));
    in->start = S_ISREG(status.st_mode) ? lseek(in->descriptor, 0, SEEK_CUR) : -1;
    in->keep = keep            ? SIZE_MAX
               : in->start < 0 ? MIN(KEPT_PIPE_BYTES, limits->bytes / 4)
                               : HEAD_BYTES;
    return read_up_to(in, FIRST_BYTES);
}

void input_close(input *in) {
    if (!in->raw)
        return;
    if (in->descriptor >= 0)
        close(in->descriptor);
    g_clear_object(&in->stream);
    g_clear_object(&in->converter);
    g_string_free(in->raw, true);
    g_string_free(in->window, true);
    g_clear_error(&in->error);
    *in = (input){0};
}

bool input_load(input *in) { return read_up_to(in, SIZE_MAX); }

bool input_decode(input *in, const char *encoding) {
    for (size_t i = 0; i < G_N_ELEMENTS(MARKS) && !in->marked; i++) {
        slice mark = MARKS[i].bytes;
        in->marked = in->raw->len >= mark.length && memcmp(in->raw->str, mark.at, mark.length) == 0;
        encoding = in->marked ? MARKS[i].encoding : encoding;
    }
    in->marked = in->marked || encoding;
    if (encoding &&
        !(in->converter = (GConverter *)g_charset_converter_new("UTF-8", encoding, NULL)))
        return fail(&in->error, "cannot read it as %s: that encoding is not known", encoding);
    start_stream(in);
    return true;
}

static size_t line_length(slice text) {
    size_t length = strcspn(text.at, "\r\n");
    length = MIN(length, text.length);
    length += length < text.length && text.at[length] == '\r';
    return length + (length < text.length && text.at[length] == '\n');
}

static bool reject_bytes(input *in, bool zeros) {
    unsigned line = in->line + 1;
    for (const char *at = in->rest.at; at < in->rest.at + in->rest.length; at++)
        line += *at == '\n' || (*at == '\r' && at[1] != '\n');
    if (in->converter)
        return fail_at(&in->error, line, "this is not text in its encoding; check --encoding");
    if (zeros)
        return fail(&in->error, "this is not UTF-8 text; if it is text, name its encoding, for "
                                "example --encoding utf-16le");
    return fail_at(
        &in->error, line,
        "this is not UTF-8 text; name its encoding, for example --encoding windows-1252");
}

/* Appends up to `count` decoded bytes to the window. Returns false at a byte that cannot be
 * decoded. */
static bool append_text(input *in, size_t count) {
    size_t length = in->window->len;
    char *room = g_string_set_size(in->window, length + count)->str + length;
    gssize got = g_input_stream_read(in->stream, room, count, NULL, NULL);
    g_string_truncate(in->window, length + (size_t)MAX(got, 0));
    in->ended = got <= 0;
    return got >= 0;
}

/* Appends a chunk of text to the window, and returns the length of the window that is valid UTF-8.
 * If the chunk ends within a character, the other bytes of that are read too. */
static size_t append_chunk(input *in, bool *decoded) {
    size_t valid = in->window->len;
    for (size_t count = CHUNK;; count = 1) {
        *decoded = append_text(in, count);
        const char *end = NULL;
        /* With no length GLib is faster, and a NUL within the text ends it all the same. */
        g_utf8_validate(in->window->str + valid, -1, &end);
        valid = (size_t)(end - in->window->str);
        if (in->ended || valid == in->window->len || in->window->len - valid >= LONGEST_CHARACTER)
            return valid;
    }
}

/* Adds text to `rest`, which may move. Returns false if the text had ended, or on failure. */
static bool refill(input *in) {
    if (in->ended)
        return false;
    assert(in->rest.at + in->rest.length == in->window->str + in->window->len);
    size_t taken = (size_t)(in->rest.at - in->window->str);
    bool first = in->window->len == 0 && !in->dropped;
    if (in->window->len > in->keep && taken > 0) {
        g_string_erase(in->window, 0, (gssize)taken);
        in->dropped = true;
        in->keep = taken = 0;
    }
    bool decoded = false;
    size_t valid = append_chunk(in, &decoded);
    size_t invalid = in->window->len - valid;
    bool zeros = memchr(in->window->str + valid, '\0', invalid);
    g_string_truncate(in->window, valid);
    if (first && g_str_has_prefix(in->window->str, MARKS[0].bytes.at))
        taken = in->mark = MARKS[0].bytes.length;
    in->rest = (slice){.at = in->window->str + taken, .length = valid - taken};
    if (!decoded || invalid > 0)
        reject_bytes(in, zeros);
    in->ended = in->ended || in->error;
    return !in->error;
}

/* Reads until `rest` has this length, or the text ends. */
static void peek(input *in, size_t length) {
    while (in->rest.length < length && refill(in))
        continue;
}

/* Reads to the end of the line that has the byte `from` of `rest`, and returns the length up to
 * there, or 0 on failure. A final CR does not end the search, since an LF may follow. */
static size_t complete_line(input *in, size_t from) {
    for (size_t seen = from;;) {
        size_t end =
            seen + line_length((slice){.at = in->rest.at + seen, .length = in->rest.length - seen});
        if (in->error)
            return 0;
        if (end - from > (size_t)LONGEST_LINE_MIB << 20)
            return fail_at(&in->error, from ? 0 : in->line + 1,
                           "a line is longer than the limit of %d MiB", LONGEST_LINE_MIB);
        if (end < in->rest.length || in->ended || (end > seen && in->rest.at[end - 1] == '\n'))
            return end;
        seen = end - (end > seen);
        refill(in);
    }
}

input input_peek(input *in) {
    peek(in, HEAD_BYTES);
    return (input){.rest = in->rest, .ended = true};
}

input input_head(input *in) {
    peek(in, HEAD_BYTES);
    size_t length = complete_line(in, MIN(in->rest.length, HEAD_BYTES));
    return (input){.rest = {.at = in->rest.at, .length = length}, .ended = true};
}

bool input_next_line(input *in, slice *line) {
    size_t length = complete_line(in, 0);
    *line = (slice){.at = in->rest.at, .length = length};
    in->rest = (slice){.at = in->rest.at + length, .length = in->rest.length - length};
    in->line += length > 0;
    return length > 0 &&
           (in->line <= MOST_LINES ||
            fail(&in->error, "the file has more lines than the limit of %d", MOST_LINES));
}

bool input_next_chunk(input *in, size_t least, slice *chunk) {
    peek(in, MAX(least, 1));
    *chunk = in->rest;
    in->rest = (slice){.at = chunk->at + chunk->length, .length = 0};
    return chunk->length > 0 && !in->error;
}

void input_keep_pipe(input *in) { in->keep = in->start < 0 ? SIZE_MAX : in->keep; }

bool input_rewind(input *in) {
    if (in->error)
        return false;
    if (in->dropped) {
        if (in->start < 0 || lseek(in->descriptor, in->start + (off_t)in->raw->len, SEEK_SET) < 0)
            return false;
        if (in->converter)
            g_converter_reset(in->converter);
        start_stream(in);
        g_string_truncate(in->window, 0);
        in->total = in->raw->len;
        in->mark = 0;
        in->keep = HEAD_BYTES;
        in->dropped = in->drained = in->ended = false;
    }
    in->rest = (slice){.at = in->window->str + in->mark, .length = in->window->len - in->mark};
    in->line = 0;
    return true;
}

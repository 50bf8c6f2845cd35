/* Reads bytes, decodes them, and hands out lines or chunks of the text. */
#include "cli/read/input.h"

#include "cli/text/failure.h"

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

static const struct {
    slice bytes;
    const char *encoding;
} MARKS[] = {{{"\xef\xbb\xbf", 3}},
             {{"\xff\xfe\0\0", 4}, "UTF-32LE"},
             {{"\0\0\xfe\xff", 4}, "UTF-32BE"},
             {{"\xff\xfe", 2}, "UTF-16LE"},
             {{"\xfe\xff", 2}, "UTF-16BE"},
             {{"+/v", 3}, "UTF-7"}};

static bool read_more(input *in) {
    size_t length = in->raw->len;
    if (!read_limits_check(in->limits, length + in->window->len, &in->error))
        return false;
    if (in->total > (size_t)LARGEST_FILE_GIB << 30)
        return fail(&in->error, "the file is larger than the limit of %d GiB", LARGEST_FILE_GIB);
    if (in->start < 0 && poll(&(struct pollfd){in->descriptor, POLLIN}, 1,
                              read_limits_milliseconds_left(in->limits)) <= 0)
        return true;
    g_string_set_size(in->raw, length + CHUNK);
    ssize_t got = read(in->descriptor, in->raw->str + length, CHUNK);
    int cause = got < 0 ? errno : EINTR;
    g_string_truncate(in->raw, length + (size_t)MAX(got, 0));
    in->total += in->raw->len - length;
    in->drained = got == 0;
    return cause == EINTR || cause == EAGAIN || fail(&in->error, "%s", g_strerror(cause));
}

static bool read_up_to(input *in, size_t length) {
    while (in->raw->len < length && !in->drained)
        if (!read_more(in))
            return false;
    return true;
}

bool input_open(input *in, const char *path, bool keep, read_limits *a) {
    *in = (input){.limits = a, .raw = g_string_new(NULL), .window = g_string_new(NULL)};
    in->rest.at = in->window->str;
    in->descriptor =
        strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    struct stat status;
    if (in->descriptor < 0 || fstat(in->descriptor, &status) != 0)
        return fail(&in->error, "%s", g_strerror(errno));
    in->start = S_ISREG(status.st_mode) ? lseek(in->descriptor, 0, SEEK_CUR) : -1;
    in->keep = keep ? SIZE_MAX : in->start < 0 ? MIN(KEPT_PIPE_BYTES, a->bytes / 4) : HEAD_BYTES;
    return read_up_to(in, FIRST_BYTES);
}

void input_close(input *in) {
    if (!in->raw)
        return;
    if (in->descriptor >= 0)
        close(in->descriptor);
    if (in->converter)
        g_iconv_close(in->converter);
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
    GIConv converter = encoding ? g_iconv_open("UTF-8", encoding) : NULL;
    if ((intptr_t)converter == -1)
        return fail(&in->error, "cannot read it as %s: that encoding is not known", encoding);
    in->converter = converter;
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

/* Skips whole blocks of ASCII that have no NUL. */
static const char *skip_ascii(const char *at, const char *end) {
    enum { BLOCK = 256 };
    for (unsigned char other = 0; end - at >= BLOCK; at += BLOCK) {
        for (int i = 0; i < BLOCK; i++)
            other |= (signed char)at[i] <= 0;
        if (other)
            break;
    }
    return at;
}

/* Moves whole characters from the raw bytes to the window. False at one that is not sound. */
static bool decode(input *in) {
    size_t from = in->window->len;
    size_t left = 0;
    bool ok = true;
    if (in->converter) {
        char *source = in->raw->str;
        size_t room = LONGEST_CHARACTER * in->raw->len + CHUNK;
        char *target = g_string_set_size(in->window, from + room)->str + from;
        left = in->raw->len;
        ok = g_iconv(in->converter, &source, &left, &target, &room) != (gsize)-1 || errno != EILSEQ;
        if (in->drained) /* it may hold a last letter back, in case an accent follows */
            g_iconv(in->converter, NULL, NULL, &target, &room);
        g_string_truncate(in->window, (size_t)(target - in->window->str));
    } else {
        g_string_append_len(in->window, in->raw->str, (gssize)in->raw->len);
    }
    const char *end = skip_ascii(in->window->str + from, in->window->str + in->window->len);
    g_utf8_validate_len(end, (size_t)(in->window->str + in->window->len - end), &end);
    size_t spoilt = (size_t)(in->window->str + in->window->len - end);
    ok = ok && (spoilt == 0 || (!in->converter && spoilt < LONGEST_CHARACTER));
    g_string_truncate(in->window, in->window->len - spoilt);
    if (ok)
        g_string_erase(in->raw, 0, (gssize)(in->raw->len - left - spoilt));
    return ok && (in->raw->len == 0 || !in->drained);
}

/* Adds to the rest, which may move. False at the end. */
static bool refill(input *in) {
    if (in->ended)
        return false;
    size_t taken = (size_t)(in->rest.at - in->window->str);
    bool first = in->window->len == 0 && !in->dropped;
    if (in->window->len > in->keep && taken > 0) {
        g_string_erase(in->window, 0, (gssize)taken);
        in->dropped = true;
        in->keep = taken = 0;
    }
    bool read = in->drained || read_more(in);
    bool ok = read && decode(in);
    if (first && g_str_has_prefix(in->window->str, MARKS[0].bytes.at))
        taken = in->mark = MARKS[0].bytes.length;
    in->rest = (slice){in->window->str + taken, in->window->len - taken};
    if (read && !ok)
        reject_bytes(in, memchr(in->raw->str, '\0', in->raw->len));
    in->ended = !ok || in->drained;
    return ok;
}

/* Makes the rest this long, if the text is. */
static void peek(input *in, size_t length) {
    while (in->rest.length < length && refill(in))
        continue;
}

/* The length of the rest up to the end of the line that has its byte `from`; 0 on failure. A CR may
 * yet turn out to be half of a CRLF. */
static size_t complete_line(input *in, size_t from) {
    for (size_t seen = from;;) {
        size_t end = seen + line_length((slice){in->rest.at + seen, in->rest.length - seen});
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
    return (input){in->rest, .ended = true};
}

input input_head(input *in) {
    peek(in, HEAD_BYTES);
    size_t length = complete_line(in, MIN(in->rest.length, HEAD_BYTES));
    return (input){{in->rest.at, length}, .ended = true};
}

bool input_next_line(input *in, slice *line) {
    size_t length = complete_line(in, 0);
    *line = (slice){in->rest.at, length};
    in->rest = (slice){in->rest.at + length, in->rest.length - length};
    in->line += length > 0;
    return length > 0 &&
           (in->line <= MOST_LINES ||
            fail(&in->error, "the file has more lines than the limit of %d", MOST_LINES));
}

bool input_next_chunk(input *in, size_t least, slice *chunk) {
    peek(in, MAX(least, 1));
    *chunk = in->rest;
    in->rest = (slice){chunk->at + chunk->length, 0};
    return chunk->length > 0 && !in->error;
}

void input_keep_pipe(input *in) { in->keep = in->start < 0 ? SIZE_MAX : in->keep; }

bool input_rewind(input *in) {
    if (in->error ||
        (in->dropped && (in->start < 0 || lseek(in->descriptor, in->start, SEEK_SET) < 0)))
        return false;
    if (in->dropped) {
        g_string_truncate(in->raw, 0);
        g_string_truncate(in->window, 0);
        if (in->converter)
            g_iconv(in->converter, NULL, NULL, NULL, NULL);
        in->total = in->mark = 0;
        in->keep = HEAD_BYTES;
        in->dropped = in->drained = in->ended = false;
    }
    in->rest = (slice){in->window->str + in->mark, in->window->len - in->mark};
    in->line = 0;
    return true;
}

/* Presents JSON text as a stream of events. Numbers are passed on as they were written. */
#ifndef CLI_READ_JSON_STREAM_H
#define CLI_READ_JSON_STREAM_H

#include "cli/read/input.h"

typedef enum json_event {
    JSON_NULL,
    JSON_FALSE,
    JSON_TRUE,
    JSON_NUMBER,
    JSON_STRING,
    JSON_KEY,
    JSON_OBJECT,
    JSON_ARRAY,
    JSON_END /* the end of an object or an array */
} json_event;

typedef struct json_stream json_stream;

/* Returns false to stop, with or without setting the error. The text is valid UTF-8. */
typedef bool json_listener(void *context, json_stream *stream, json_event event, slice text);

/* Returns false if there was an error. The listener sets its errors through the same pointer. */
bool json_listen(input *text, json_listener *listen, void *context, GError **error);

/* Returns the line of the current event. */
unsigned json_line(json_stream *stream);

/* Takes an event from within an array, and adds a string or a number to a list such as "a; b".
 * That is the cell which the array stands for. Returns false for a nested array or object. */
bool json_extend_list(GString *list, json_event event, slice text);

#endif

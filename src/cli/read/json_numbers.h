/* The numbers in the "rules" object of JSON. */
#ifndef CLI_READ_JSON_NUMBERS_H
#define CLI_READ_JSON_NUMBERS_H

#include "cli/read/json_stream.h"
#include "cli/text/numeral.h"

/* Reads a count or a position. */
static inline bool json_read_whole(json_event event, slice text, int64_t *number) {
    pannier_decimal plain;
    if (event == JSON_NUMBER && numeral_read_digits(text, &plain)) {
        *number = plain.digits;
        return true;
    }
    return event == JSON_NUMBER && numeral_read_count(text.at, text.length, '.', number) &&
           *number >= 0;
}

/* Reads a number, or a string that holds one. `mark` is a string's decimal mark, or 0. */
static inline bool json_read_number(json_event event, slice text, char mark,
                                    pannier_decimal *number) {
    numeral n;
    if ((event != JSON_NUMBER && event != JSON_STRING) ||
        !numeral_read(text.at, text.length, (char)(event == JSON_NUMBER ? '.' : mark), &n))
        return false;
    *number = n.number;
    return !*n.currency && n.doubt != ',';
}

#endif

/* Reads delimited text. It is also what a file is taken for if no other format fits. */
#ifndef CLI_READ_CSV_H
#define CLI_READ_CSV_H

#include "cli/read/reader.h"

extern const reader csv_reader;

#endif

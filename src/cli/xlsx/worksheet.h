/* Presents a workbook's sheet as rows of cells. */
#ifndef CLI_XLSX_WORKSHEET_H
#define CLI_XLSX_WORKSHEET_H

#include "cli/xlsx/workbook.h"

/* Each visit reads the sheet that is current at that time. */
row_source workbook_rows(workbook *book);

#endif

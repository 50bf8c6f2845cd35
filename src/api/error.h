/* Why a call is refused. */
#ifndef PN_API_ERROR_H
#define PN_API_ERROR_H

#include "pannier.h"

typedef struct pn_error {
    pannier_error code;
    const char *cause;
    size_t item; /* or SIZE_MAX */
} pn_error;

#define PN_NEGATIVE_HINT "; if that is meant, set allow_negative"

#define PN_NO_ERROR ((pn_error){PANNIER_OK, "", SIZE_MAX})

#endif

/* Why a call is refused. */
#ifndef PN_FAULT_H
#define PN_FAULT_H

#include "pannier.h"

typedef struct pn_fault {
    pannier_error error;
    const char *cause;
    size_t item; /* or SIZE_MAX */
} pn_fault;

#define PN_NEGATIVE_HINT "; if that is meant, set allow_negative"

#define PN_SOUND ((pn_fault){PANNIER_OK, "", SIZE_MAX})

#endif

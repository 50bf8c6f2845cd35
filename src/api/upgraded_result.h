/* The way back from constraint upgrading (upgrade.h). The activities are already those of the
 * stated constraints (activities.h), so only the weights and the capacities are left. */
#ifndef PN_API_UPGRADED_RESULT_H
#define PN_API_UPGRADED_RESULT_H

#include "api/upgrade.h"

/* Gives a result of the upgraded request the caller's own weights and capacities. False if a weight
 * does not fit 64 bits. */
bool pn_restate_upgraded(pn_upgrade *upgrade, pannier_result *result);

#endif

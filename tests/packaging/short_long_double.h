/* With -mlong-double-64, an x86-64 build computes as Apple silicon does. Include this first. */
#include <math.h>

#define ceill ceil
#define fabsl fabs
#define floorl floor
#define fmaxl fmax
#define fminl fmin
#define ilogbl ilogb
#define ldexpl ldexp
#define log2l log2
#define powl pow
#define rintl rint

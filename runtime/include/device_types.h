/* Older programs include this part of the runtime API by name. */
#include "builtin_types.h"

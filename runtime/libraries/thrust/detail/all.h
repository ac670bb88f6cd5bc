// Programs lean on one of Thrust's headers including another, so each gives all of these.
#pragma once

#include <iostream>

#include "orders.h"
#include "scans.h"
#include "selections.h"
#include "vectors.h"

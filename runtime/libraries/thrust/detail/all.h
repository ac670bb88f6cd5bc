// Programs lean on one of Thrust's headers including another, so each gives all of these. They lean on the standard
// headers that NVIDIA's include, too.
#pragma once

#include <cassert>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <iostream>
#include <numeric>

#include "orders.h"
#include "scans.h"
#include "selections.h"
#include "vectors.h"

// Internal to Thrust, but programs include it.
#pragma once
#include "all.h"

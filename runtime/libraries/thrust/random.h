#pragma once
#include "detail/all.h"
#include "detail/random.h"

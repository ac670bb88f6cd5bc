#pragma once
#include "../detail/warps.cuh"

#pragma once
#include "../detail/types.cuh"

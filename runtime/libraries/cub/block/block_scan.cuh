#pragma once
#include "../detail/block_totals.cuh"

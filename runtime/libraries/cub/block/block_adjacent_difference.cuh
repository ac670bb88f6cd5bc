#pragma once
#include "../detail/block_moves.cuh"

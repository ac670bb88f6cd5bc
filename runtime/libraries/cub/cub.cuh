#pragma once
#include "detail/block_moves.cuh"
#include "detail/devices.cuh"
#include "detail/warps.cuh"

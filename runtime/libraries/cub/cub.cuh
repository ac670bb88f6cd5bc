#pragma once

// Programs lean on these, which NVIDIA's header includes.
#include <cassert>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <iostream>
#include <vector>

#include "detail/block_moves.cuh"
#include "detail/devices.cuh"
#include "detail/warps.cuh"

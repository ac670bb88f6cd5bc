#pragma once
#include "../detail/devices.cuh"

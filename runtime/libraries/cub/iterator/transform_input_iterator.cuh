#pragma once
#include "../detail/iterators.cuh"

/* Programs include this beside cuda_runtime_api.h. Kernels cannot make these calls: only the host can. */
#include "cuda_runtime_api.h"

#include "kernel_operator.h"

constexpr int32_t BUFFER_COUNT = 2;

extern "C" __global__ __aicore__ void soft_clip(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling)
{
    GET_TILING_DATA(plan, tiling);
    SoftClipKernel<DTYPE_X, BUFFER_COUNT>(x, y, plan).Process();
}

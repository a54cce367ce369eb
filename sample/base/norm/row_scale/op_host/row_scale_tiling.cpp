#include "log/log.h"
#include "register/op_impl_registry.h"

namespace optiling {
constexpr size_t MATRIX_RANK = 2;

static ge::graphStatus TilingForRowScale(gert::TilingContext* context)
{
    auto x = context->GetInputShape(0);
    OP_CHECK_NULL_WITH_CONTEXT(context, x);
    const gert::Shape& xShape = x->GetStorageShape();
    OP_CHECK_IF(xShape.GetDimNum() != MATRIX_RANK,
                OP_LOGE_FOR_INVALID_SHAPEDIM(context->GetNodeName(), "x", std::to_string(xShape.GetDimNum()), "2"),
                return ge::GRAPH_FAILED);
    context->SetBlockDim(xShape.GetDim(0));
    return ge::GRAPH_SUCCESS;
}

IMPL_OP_OPTILING(RowScale).Tiling(TilingForRowScale);
} // namespace optiling

"""Small operators, with docs and code in the shape of real ones."""

A2 = "<term>Atlas A2 训练系列产品/Atlas A2 推理系列产品</term>"
ASCEND950 = "<term>Ascend 950PR/Ascend 950DT</term>"
TRAINING = "<term>Atlas 训练系列产品</term>"

README = "math/blend/README.md"
DEFINITION = "math/blend/op_host/blend_def.cpp"
INFERSHAPE = "math/blend/op_host/blend_infershape.cpp"
TILING = "math/blend/op_host/arch35/blend_tiling.cpp"
API_DOC = "math/blend/docs/aclnnBlend.md"
API = "math/blend/op_api/aclnn_blend.cpp"
API_HEADER = "math/blend/op_api/aclnn_blend.h"

PARAMETERS = "const aclTensor* self, const aclTensor* bias, int64_t mode, aclTensor* out"


def readme(constraints="", dtypes="FLOAT16、FLOAT", a2="√", ascend950="√"):
    return f"""# Blend

## 产品支持情况

| 产品 | 是否支持 |
| :--- | :---: |
| {ASCEND950} | {ascend950} |
| {A2} | {a2} |
| {TRAINING} | × |

## 参数说明

| 参数名 | 输入/输出/属性 | 描述 | 数据类型 |
| --- | --- | --- | --- |
| x1 | 输入 | 左侧张量。 | {dtypes} |
| x2 | 输入 | 右侧张量。 | 同x1 |
| y | 输出 | 结果。 | 同x1 |

## 约束说明

{constraints}
"""


def definition(dtypes="ge::DT_FLOAT16, ge::DT_FLOAT", configs=("ascend950", "ascend910b"), extra=""):
    added = "\n".join(f'        this->AICore().AddConfig("{config}");' for config in configs)
    return f"""class Blend : public OpDef {{
public:
    explicit Blend(const char* name) : OpDef(name)
    {{
        this->Input("x1").ParamType(REQUIRED).DataType({{{dtypes}}});
        this->Input("x2").ParamType(REQUIRED).DataType({{{dtypes}}});
        this->Output("y").ParamType(REQUIRED).DataType({{{dtypes}}});
{added}
        {extra}
    }}
}};
"""


def infershape(body="", before=""):
    return f"""{before}
static ge::graphStatus InferBlend(gert::InferShapeContext* context)
{{
    const gert::Shape* left = context->GetInputShape(0);
    OP_CHECK_NULL_WITH_CONTEXT(context, left);
    {body}
    return ge::GRAPH_SUCCESS;
}}
IMPL_OP_INFERSHAPE(Blend).InferShape(InferBlend);
"""


def tiling(body="", before=""):
    return f"""{before}
static ge::graphStatus TileBlend(gert::TilingContext* context)
{{
    {body}
    return ge::GRAPH_SUCCESS;
}}
IMPL_OP_OPTILING(Blend).Tiling(TileBlend);
"""


def api_doc(rank="0-8", dtypes="FLOAT16、FLOAT", usage="-", notes="", parameters=PARAMETERS, training="支持"):
    return f"""# aclnnBlend

## 产品支持情况

- {ASCEND950}：支持
- {A2}：支持
- {TRAINING}：{training}

## 函数原型

```Cpp
aclnnStatus aclnnBlendGetWorkspaceSize(
  {parameters}, uint64_t *workspaceSize, aclOpExecutor **executor)
```

## aclnnBlendGetWorkspaceSize

- **参数说明**

  <table>
    <tr><th>参数名</th><th>输入/输出</th><th>使用说明</th><th>数据类型</th><th>维度(shape)</th></tr>
    <tr>
      <td>self（aclTensor*）</td>
      <td rowspan="3">输入</td>
      <td>{usage}</td>
      <td>{dtypes}</td>
      <td>{rank}</td>
    </tr>

    <tr><td>bias（aclTensor*）</td><td>可选。</td><td>FLOAT</td><td>1</td></tr>
    <tr><td>mode（int64_t）</td><td>-</td><td>INT64</td><td>-</td></tr>
    <tr><td>out（aclTensor*）</td><td>输出</td><td>-</td><td>与self一致</td><td>与self一致</td></tr>
  </table>

  {notes}
"""


def api(body="", before=""):
    return f"""{before}
static bool CheckArguments(const aclTensor* input, const aclTensor* bias, int64_t mode, const aclTensor* result)
{{
    {body}
    return true;
}}

aclnnStatus aclnnBlendGetWorkspaceSize({PARAMETERS}, uint64_t* workspaceSize, aclOpExecutor** executor)
{{
    CHECK_RET(CheckArguments(self, bias, mode, out), ACLNN_ERR_PARAM_INVALID);
    auto blended = l0op::Blend(self, bias);
    return ACLNN_SUCCESS;
}}
"""


def line_of(text, part):
    return text[: text.index(part)].count("\n") + 1

# What the rules for prototypes, null pointers and log texts need to know of the library.

# A prototype stands between `#ifndef` and `#define` of this prefix and its name in capitals.
prototype-guard: OPS_PROTO_DEF_

# The functions that users call, whose pointers nobody has checked.
entry-points: '^aclnn\w+GetWorkspaceSize$'
# Macros that test their arguments for null, and functions that do so where their body cannot be found.
null-check-macros: 'CHECK\w*_(NOT_?)?NULL|NULL\w*_CHECK|^OP_CHECK_COMM_INPUT$'
null-check-functions: '^Check\w*(Not|No)Null'
# What an entry point returns for a null argument, and the codes that are used in its place by mistake.
null-argument-code: ACLNN_ERR_PARAM_NULLPTR
wrong-null-codes: [ACLNN_ERR_INNER_NULLPTR, ACLNN_ERR_PARAM_INVALID, ACLNN_ERR_INNER]

# Calls whose strings are log text.
log-calls: 'LOG[EWID_]|_REPORT|^CHECK_COND$|^KERNEL_CHECK|^OP_CHECK_(ADD_TO|INFERSHAPE)'
# Words of this field that the spelling dictionary takes for mistakes.
words: [cann, dout, inout, mata, padd]
# The tensor formats that are spelled with the letters N, C, D, H and W alone.
formats: [NCHW, NHWC, HWCN, CHWN, NCDHW, NDHWC, DHWCN, DHWNC, NDCHW]
# What stands before an operator's name in the name of its API, and of its other functions.
api-prefix: aclnn
function-prefixes: '(?:Infer(?:Shape|DataType|Dtype|ShapeRange)|Tiling(?:Prepare|Parse)?)(?:4|For)'

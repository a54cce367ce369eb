# The names by which docs and code speak of products and dtypes.

# label:   the name in a finding
# docs:    a pattern for the name in a doc; case does not matter, and a space matches any or none
# marker:  the name in a doc's <!-- npu="..." --> comment
# config:  the name in an operator definition's AddConfig()
# folders: a folder or file suffix that is built for this product
# is:      the enumerator that each kind of platform query gives on it
products:
  "950":
    label: Ascend 950
    docs: "(?:Ascend|昇腾) (?:950|910_95)"
    marker: "950"
    config: [ascend950, ascend910_95]
    folders: [arch35]
    is: {soc: ASCEND950, arch: DAV_3510}
  A3:
    label: Atlas A3
    docs: "Atlas A3|Ascend 910_93|Ascend 910C"
    marker: A3
    config: [ascend910_93]
    folders: [arch22, arch32]
    is: {soc: ASCEND910_93, arch: DAV_2201}
  A2:
    label: Atlas A2
    docs: "Atlas (?:800[IT] )?A2|A200I A2|Ascend 910B"
    marker: 910b
    config: [ascend910b]
    folders: [arch22, arch32]
    is: {soc: ASCEND910B, arch: DAV_2201}
  310B:
    label: Atlas 200I/500 A2 (310B)
    docs: "Atlas 200I / 500 A2|Ascend 310B"
    marker: 310b
    config: [ascend310b]
    folders: []
    is: {soc: ASCEND310B, arch: DAV_3002}
  310P:
    label: Atlas inference (310P)
    docs: "Atlas (?:推理系列|inference)|Ascend 310P"
    marker: 310p
    config: [ascend310p]
    folders: [arch20, arch22]
    is: {soc: ASCEND310P, arch: DAV_2002}
  "910":
    label: Atlas training (910)
    docs: 'Atlas (?:训练系列|training)|Ascend 910A?(?![\w_])'
    marker: "910"
    config: [ascend910]
    folders: []
    is: {soc: ASCEND910, arch: DAV_1001}
  X90:
    label: Kirin X90
    docs: "Kirin X90"
    config: [kirinx90]
    folders: [arch22]
    is: {soc: KIRINX90}
  "9030":
    label: Kirin 9030
    docs: "Kirin 9030"
    config: [kirin9030]
    folders: [arch22]
    is: {soc: KIRIN9030}

# The calls that ask for the platform, and their enumerators in order, since code compares them with < and >.
# Names in one inner list are the same value.
platform:
  soc:
    queries: [GetSocVersion, socVersion]
    order: [ASCEND910, ASCEND910B, ASCEND910_93, [ASCEND950, ASCEND910_95], ASCEND910E, ASCEND310, ASCEND310P,
            ASCEND310B, ASCEND310C, ASCEND610LITE, KIRINX90, KIRIN9030, ASCEND350, ASCEND910_55, RESERVED_VERSION]
  arch:
    queries: [GetCurNpuArch, npuArch]
    order: [DAV_1001, DAV_2002, DAV_2201, DAV_3002, DAV_3003, DAV_3102, DAV_3113, DAV_3510, DAV_5102, DAV_RESV]

# Functions that are true on these products alone.
product-tests:
  IsRegBase: ["950"]
  IsRegbase: ["950"]
  IsRegbaseSocVersion: ["950"]

# Each dtype with its other spellings. Code and docs may put one of the prefixes before any of them.
dtype-prefixes: [DT_, ACL_]
dtypes:
  FLOAT: [FLOAT32, FP32]
  FLOAT16: [FP16, HALF]
  BFLOAT16: [BF16]
  DOUBLE: [FLOAT64, FP64]
  INT2: []
  INT4: []
  INT8: []
  INT16: []
  INT32: []
  INT64: []
  UINT1: []
  UINT8: []
  UINT16: []
  UINT32: []
  UINT64: []
  BOOL: []
  STRING: []
  COMPLEX32: []
  COMPLEX64: []
  COMPLEX128: []
  QINT8: []
  QINT16: []
  QINT32: []
  QUINT8: []
  QUINT16: []
  HIFLOAT4: []
  HIFLOAT8: [HIF8, HIFP8]
  FLOAT8_E5M2: [FP8_E5M2]
  FLOAT8_E4M3FN: [FP8_E4M3FN, FLOAT8_E4M3, FP8_E4M3]
  FLOAT8_E8M0: [FP8_E8M0]
  FLOAT6_E3M2: []
  FLOAT6_E2M3: []
  FLOAT4_E2M1: [FP4_E2M1]
  FLOAT4_E1M2: [FP4_E1M2]

# Words for several dtypes at once, each with a pattern for their names. They only ever cast doubt on a list.
dtype-families:
  "COMPLEX|复数": COMPLEX
  "FLOAT8|FP8": FLOAT8
  "FLOAT4|FP4": FLOAT4
  "整型|整数类型": INT

# A graph casts one of these to another, so a definition may list fewer than a README.
index-dtypes: [INT32, INT64]

# Kernels in this folder take dtypes that the operator's definition does not list.
fallback-folder: op_kernel_aicpu

# An operator's public functions.
api:
  prefix: aclnn
  status: aclnnStatus             # what they return
  first-stage: GetWorkspaceSize   # the suffix of the call that takes and checks the arguments
  not-generated: [aclnn_exclude, aclnn_inner]   # in an operator's build file: its API is written by hand
  optional-suffix: Optional       # a generated API adds these to the operator's parameter names
  output-suffix: Out
  in-place-suffix: Ref

# How code gets at a parameter and tests it.
code:
  # Where the framework enters an operator's host code: MACRO(Operator).Method(function).
  shape-entries: [InferShape]
  tiling-entries: [Tiling]
  entry-macros: 'IMPL_OP\w*'
  shape-context: InferShapeContext
  tiling-context: TilingContext
  # The library's own constants, for a tree that lacks their header.
  constants: {MAX_SUPPORT_DIMS_NUMS: 8}
  # A tiling class is run by this method, which calls these in turn. A registry tries each registered class.
  tiling-run: DoTiling
  tiling-steps: [GetShapeAttrsInfo, GetPlatformInfo, IsCapable, DoOpTiling]
  tiling-fits: IsCapable
  tiling-registry: DoTilingImpl
  tiling-registration: '\w*REGISTER_\w*TILING_TEMPLATE\w*'
  # A parameter by its position. The group says what the call gives: a tensor, unless it is named below.
  by-position: 'Get(?:Optional|Required|Dynamic)?(Input|Output)(Shape|Desc|Tensor|DataType)'
  input-count: [GetComputeNodeInputNum, GetInputsNum]
  shape-of: [GetViewShape, GetShape, GetOriginShape]
  host-shape-of: [GetStorageShape]   # in an API, storage may have another rank than the caller's view
  rank-of: [GetDimNum]
  dtype-of: [GetDataType, GetOriginDataType]
  scalar-tests: [IsScalar]
  scalar-as-vector: [EnsureNotScalar]
  conversions: [ToOpDataType, ToAclDataType]   # give their argument in another type
  membership: [CheckType]            # (value, list)
  cast-tests: [CanCast]              # (from, to)
  promotion: [PromoteType, CombineCategoriesWithComplex]
  # A contract is about ordinary input, for which these are false.
  unusual-input: [IsEmpty, IsUnknownRank, IsUnknownShape]
  # An API's checks end where it starts to call into this namespace.
  launch-scope: "l0op::"
  # Calls that are never followed, and the names of those that may check something when they cannot be.
  ignored-calls: 'LOG|DFX|REPORT|ToString|to_string|^Print|^Dump|Broadcast|^GetSizeByDataType$|NOT_NULL|Format'
  # Beside the accessors above, the macros, functions and lists whose name makes a statement worth following.
  telling-names: '\w*(?:Check|check|Valid|Verify|Support|SUPPORT|Soc|Arch|Dtype\w*List|CHECK\w*(?:DIM|DTYPE|SHAPE))\w*'
  checking-calls: '(?i)check|valid|support|verify|assert|find|count|_of$|contain'

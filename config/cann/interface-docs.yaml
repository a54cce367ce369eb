# What a README or an API page must say of its interface.

# The products that every table of supported products lists, by their ids in contract.yaml.
listed-products: ["950", A3, A2, 310B, 310P, "910"]

# A dtype that an API may take packed into another, while its page names the dtype of the values.
packed-dtypes: {INT4: INT32}

# The number of each status that a page's table of errors may name.
status-numbers:
  ACLNN_ERR_PARAM_NULLPTR: 161001
  ACLNN_ERR_PARAM_INVALID: 161002
  ACLNN_ERR_RUNTIME_ERROR: 361001
  ACLNN_ERR_INNER_TILING_ERROR: 561002
  ACLNN_ERR_INNER_CREATE_EXECUTOR: 561101
  ACLNN_ERR_INNER_NULLPTR: 561103

# A list of parameters' names in prose stands between these two.
before-names: '^|(?<=[与和同,;。:])|(?<=传入的)|(?<=^参数)|(?<=需要是)'
between-names: '[、和或与,]|或者|以及'
after-names: '的 ?(?:数据类型|数据格式|shape|维度|dtype)|数据类型|数据格式|[是为]空指针|(?:保持)?一致|相同|满足'
# A sentence about parameters has one of these.
parameter-topics: '数据类型|数据格式|shape|维度|dtype|空指针'
# Words that stand in such a place and name no parameter.
other-words: '(?:.*shape|output|batch|kernel|rank|stride|[a-z]{1,2})$|dtype|format|tensor|size|broadcast|acl|float|double|bool|string|char$|u?int(?:\d|$)|b?fp?\d|cann|tiling|torch|numpy|host|device'

# The host types that a parameter table may give beside a name.
table-types: 'acl[A-Z]\w+|u?int\d+_t|float|double|bool|char'

# The namespace of the API layer's building blocks, and the one among them that writes to a strided tensor.
building-blocks: "l0op::"
strided-writer: ViewCopy
# Code that has one of these may deal with strides in another way.
other-stride-handling: 'IsContiguous|GetViewStrides|CreateView'

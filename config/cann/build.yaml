# How operators are built.

# The calls that add an operator's sources, the files below the operator that may hold them, and their keywords.
module-commands: [add_modules_sources, add_all_modules_sources]
module-files: [CMakeLists.txt, op_host/CMakeLists.txt]
module-keywords: {types: OPTYPE, api: ACLNNTYPE, dependencies: DEPENDENCIES, chips: COMPUTE_UNIT}
# Where those calls are defined.
module-definitions: cmake/func.cmake
# The values of the api keyword: a public API is generated from the definition, or none is.
api-generated: aclnn
api-not-generated: aclnn_exclude
# Top-level folders whose operators are not released, and so need no API page.
unreleased-folders: [experimental, scripts]

# The folder of an operator that is copied, under the operator's name, to where kernels are compiled;
# and the folders there that hold shared files instead.
kernel-folder: op_kernel
staged-shared-folders: [common, inc]
# Besides each folder above a file, these below it may be on the include path.
searched-folders: [op_host, op_api, op_host/op_api, op_kernel, op_kernel/arch35, common/inc, common/inc/op_host,
                   common/inc/op_api, tests/ut/common, tests/ut/op_kernel, tests/ut/op_api/stub]

# Functions of the standard library that other standard headers do not declare in every release.
standard-headers:
  algorithm: [find, find_if, find_if_not, all_of, any_of, none_of, count, count_if, for_each, sort, stable_sort, unique,
              transform, reverse, remove_if, copy_if, min_element, max_element, clamp, is_sorted, binary_search]
  numeric: [accumulate, iota, gcd, lcm, partial_sum, inner_product]

# The chips that can be built for.
chips: [ascend031, ascend035, ascend310b, ascend310p, ascend350, ascend910, ascend910_55, ascend910_93, ascend910b,
        ascend950, kirin9030, kirinx90, mc62]
# In config/<chip>/: the list of kernels to compile, and the file that says what tells them apart.
binary-file-ending: _binary.json
key-file-ending: _simplified_key.ini
# The same setting in a kernel's CMake file.
key-mode-keyword: SIMPLIFIED_KEY
# The dtypes of such a list whose name in a definition is not `DT_` and the same in capitals.
dtypes: {float32: DT_FLOAT, float64: DT_DOUBLE, bfloat16: DT_BF16}

# Words of headers' names and guards that do not tell one operator from another.
guard-words: [h, tiling, data, key, proto, dag, struct, common, base, arch, regbase, simt, def, op, ops, inc, api, host,
              kernel, cann, custom, built, build, in, runtime, impl, air, cxx, v]

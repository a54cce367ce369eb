# Rules that enforce the library's own conventions, which another project need not share.
rules: [const-method, doc-product-list, doc-template, example-missing, fence-language, header-namespace,
        log-enum-number, loose-cast, magic-number, member-uninitialised, unused-parameter]
# They are on by default only in a repository that has one of these files: the library's list of operators.
markers: [docs/zh/op_list.md, docs/op_list.md, docs/context/op_list.md]

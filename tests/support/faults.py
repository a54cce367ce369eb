"""Source text with a known fault, for testing what surrounds the rules."""

TILING = "math/scale/op_host/scale_tiling.cpp"


def faulty(name="Pick", value="1"):
    """Six lines, with a dead ternary on the fourth."""
    return (
        f"int {name}(bool wide)\n{{\n    if (wide) {{\n        return wide ? {value} : 2;\n    }}\n    return 0; }}\n"
    )


def sound(name="Other"):
    return f"int {name}(bool wide)\n{{\n    return wide ? 1 : 2;\n}}\n"

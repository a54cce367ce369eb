#ifndef SAMPLE_LIMITS_H
#define SAMPLE_LIMITS_H

#include <cstddef>

constexpr size_t MAX_INPUT_RANK = 8;

#endif

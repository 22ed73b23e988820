#pragma once

#include <ostream>

#include "cuda/checks/checks.h"

namespace driftless {

// With testing::PrintToStringParamName(), this names a test after its check.
inline void PrintTo(const Check& check, std::ostream* out) { *out << check.name; }

}  // namespace driftless

#pragma once

#include <functional>
#include <string_view>

namespace driftless {

// Told what is being done, and how much of it is done, from 0 to 1.
using ProgressCallback = std::function<void(std::string_view task, double done)>;

}  // namespace driftless

#pragma once

#include <iosfwd>

#include "server/offline/process.h"

namespace driftless {

// Shows progress on a terminal, and prints the closing summary to `out`.
void RunProcess(const ProcessOptions& options, std::ostream& out);

}  // namespace driftless

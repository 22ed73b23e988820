#pragma once

#include "tests/cuda/emulator/emulator.h"

namespace driftless::emulator {

// Runs every thread of every block to its end. Throws Fault where a GPU could hang.
void RunKernel(const KernelCall& call, Order order);

}  // namespace driftless::emulator

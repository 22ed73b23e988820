#pragma once

#include <cstddef>
#include <functional>

namespace driftless {

// Those that this process may run on. Within parallel work, that work's share of them.
int UsableCores();

// Makes that one fewer for this thread, if there are several.
void SpareOneCore();

// Calls `work` with each index below `count`, starting in order, on the caller's thread and up to `threads` - 1 others
// of the same niceness. After an exception no more are started, and it is thrown here.
void ForEachInParallel(std::size_t count, const std::function<void(std::size_t)>& work, int threads = UsableCores());

}  // namespace driftless

#pragma once

#include <memory>
#include <utility>

namespace driftless {

// A handler that does nothing once `owner` is gone, and keeps it alive while it runs. The loop calls handlers even
// after their socket has been closed.
template <typename Owner, typename Handler>
auto WhileAlive(Owner& owner, Handler handler) {
  return [weak = owner.weak_from_this(), handler = std::move(handler)](auto&&... arguments) {
    if (const auto alive = weak.lock()) handler(std::forward<decltype(arguments)>(arguments)...);
  };
}

}  // namespace driftless

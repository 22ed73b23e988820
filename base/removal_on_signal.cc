#include "base/removal_on_signal.h"

#include <unistd.h>

#include <array>
#include <climits>

namespace driftless {

// Slots are reused but never freed, so that a handler can walk the list without a lock.
struct RemovalOnSignal::Slot {
  std::atomic<bool> taken = true;
  std::atomic<bool> armed = false;
  std::array<char, PATH_MAX> path{};
  Slot* next = nullptr;
};

std::atomic<RemovalOnSignal::Slot*> RemovalOnSignal::first_slot_ = nullptr;

RemovalOnSignal::RemovalOnSignal(const std::filesystem::path& path) : slot_(first_slot_) {
  while (slot_ != nullptr && slot_->taken.exchange(true)) slot_ = slot_->next;
  if (slot_ == nullptr) {
    slot_ = new Slot;
    while (!first_slot_.compare_exchange_weak(slot_->next, slot_)) {
    }
  }
  // A longer path names no file that could be opened.
  if (path.native().size() >= slot_->path.size()) return;
  slot_->path[path.native().copy(slot_->path.data(), slot_->path.size())] = '\0';
  slot_->armed = true;
}

RemovalOnSignal::~RemovalOnSignal() {
  slot_->armed = false;
  slot_->taken = false;
}

void RemovalOnSignal::RemoveAll() {
  for (const Slot* slot = first_slot_; slot != nullptr; slot = slot->next) {
    if (slot->armed) unlink(slot->path.data());
  }
}

}  // namespace driftless

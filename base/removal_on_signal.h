#pragma once

#include <atomic>
#include <filesystem>

namespace driftless {

// While it lives, the handlers of RemoveUncommittedFilesOnSignals() remove `path`.
class RemovalOnSignal {
 public:
  explicit RemovalOnSignal(const std::filesystem::path& path);
  ~RemovalOnSignal();
  RemovalOnSignal(const RemovalOnSignal&) = delete;
  RemovalOnSignal& operator=(const RemovalOnSignal&) = delete;

  // A signal handler may call this, on any thread.
  static void RemoveAll();

 private:
  struct Slot;

  static std::atomic<Slot*> first_slot_;
  Slot* slot_;
};

}  // namespace driftless

#pragma once

#include <array>

#include "cuda/contract/backend.h"
#include "cuda/residents.h"

namespace driftless {

// Takes a batch of jobs through the kernels, with one upload, one graph, one read-back and one wait. A mesh or a stage
// of a new revision adds an upload and a wait.
class DeviceBatch {
 public:
  explicit DeviceBatch(int multiprocessors) : multiprocessors_(multiprocessors) {}

  void Run(std::span<FitJob* const> jobs);

  // What the first job of the last batch left on the device.
  std::vector<float> ReadDistances();
  std::vector<std::uint8_t> ReadSilhouette();
  std::vector<OutlinePoint> ReadOutline();

 private:
  struct Room;
  struct Places;

  Places Carve(const FitJob& job, int search_blocks, Room& room) const;
  void Reserve(const Room& room);
  void Pack(const FitJob& job, const Places& places, DeviceJob& packed);
  void PackShot(const Shot& shot, const Places& places, DeviceJob& packed);
  const DeviceJob& FirstJob() const { return *outbox_.At<DeviceJob>(); }
  template <typename T>
  std::vector<T> Read(const T* device, int count);

  int multiprocessors_;
  Residents residents_;
  PinnedArena outbox_, inbox_;
  DeviceArena input_, output_;  // The device's sides of those two.
  DeviceArena scratch_, crossings_;
  std::array<Graph, kMaxBatch + 1> graphs_;  // By the number of jobs.
  Stream stream_;                            // Last, so that its work ends before the memory is freed.
};

}  // namespace driftless

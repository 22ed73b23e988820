#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <string>

#include "cuda/cuda_backend.h"
#include "cuda/stopwatch.h"
#include "tracking/perception/network/blaze_pose.h"

namespace driftless {

enum class BackendRequest { kAuto, kCpu, kCuda };

using BackendMaker = std::function<std::unique_ptr<ChamferBackend>()>;

// The first error in one kind of the GPU's work. The later ones mostly repeat it.
class GpuFailure {
 public:
  void Note(const CudaError& error);
  std::optional<std::string> clause() const;

 private:
  mutable std::mutex mutex_;
  std::optional<std::string> clause_;
};

// Where the fits, the network and decoding run: each by itself. Copies share the GPU's fate, and may be used in several
// threads.
struct BackendChoice {
  struct Place {
    std::string first_description;
    std::shared_ptr<GpuFailure> failure = std::make_shared<GpuFailure>();
  };

  // Where the fits run now, and why. With a GPU that could run the network, the same of that.
  std::string Description() const;
  // A clause that tells of the GPU's failure at either, once it has happened.
  std::optional<std::string> failure() const;

  // What these two make never throws CudaError.
  BackendMaker make;
  NetworkMaker make_network = MakeBlazePoseOnAllCores;
  Place fits, network;
  bool is_gpu_hindered = false;  // There is one, and it is badly set up or has failed a check.

  // Empty without a GPU. Whether it decodes is tried for each video.
  std::function<std::shared_ptr<PictureStore>()> make_store;
  bool must_be_faster = false;
};

// A GPU gets work only if it agrees with the CPU at that and, unless it is asked for, is faster. If it is asked for and
// cannot fit, throws InputError, which names the flag or key `setting`.
BackendChoice ChooseBackend(BackendRequest request, const BackendMaker& make_gpu = MakeCudaBackend,
                            std::string_view setting = "--backend", const Stopwatch& stopwatch = QuickMedianSeconds);

}  // namespace driftless

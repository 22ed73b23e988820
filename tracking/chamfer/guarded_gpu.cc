#include "tracking/chamfer/guarded_gpu.h"

#include <utility>

#include "tracking/chamfer/cpu_backend.h"
#include "tracking/perception/network/crop_reader.h"
#include "tracking/perception/network/weights.h"

namespace driftless {
namespace {

// Holds what works on the GPU from its first use to the first failure.
template <typename Worker>
class Guard {
 public:
  Guard(std::function<std::unique_ptr<Worker>()> make, std::shared_ptr<GpuFailure> failure)
      : make_(std::move(make)), failure_(std::move(failure)) {}

  const Worker* worker() const { return worker_.get(); }

  // A call that fails leaves its input as it was.
  auto Try(const auto& on_gpu, const auto& on_cpu) {
    if (make_ && !failure_->clause()) {
      try {
        if (!worker_) worker_ = make_();
        return on_gpu(*worker_);
      } catch (const CudaError& error) {
        failure_->Note(error);
      }
    }
    make_ = nullptr;
    worker_.reset();
    return on_cpu();
  }

 private:
  std::function<std::unique_ptr<Worker>()> make_;  // Empty once the GPU is given up.
  std::shared_ptr<GpuFailure> failure_;
  std::unique_ptr<Worker> worker_;
};

class GuardedFits final : public AllCoresBackend {
 public:
  explicit GuardedFits(Guard<ChamferBackend> gpu) : gpu_(std::move(gpu)) {}

  std::string Name() const override { return gpu_.worker() != nullptr ? gpu_.worker()->Name() : CpuBackend::Name(); }

  void Fit(std::span<FitJob* const> jobs) override {
    gpu_.Try([&](ChamferBackend& gpu) { gpu.Fit(jobs); }, [&] { AllCoresBackend::Fit(jobs); });
  }

 private:
  Guard<ChamferBackend> gpu_;
};

class GuardedNetwork final : public PersonNetwork {
 public:
  explicit GuardedNetwork(Guard<PersonNetwork> gpu) : gpu_(std::move(gpu)) {}

  std::vector<Crop> Detect(const FrameView& frame, const Crop& region) override {
    return Ask([&](PersonNetwork& network) { return network.Detect(frame, region); });
  }
  std::optional<Person> Look(const FrameView& frame, const Crop& crop) override {
    return Ask([&](PersonNetwork& network) { return network.Look(frame, crop); });
  }
  void Expect(const FrameView& frame, std::span<const Crop> crops, std::span<const Crop> regions) override {
    Ask([&](PersonNetwork& network) { network.Expect(frame, crops, regions); });
  }

 private:
  template <typename Call>
  std::invoke_result_t<Call, PersonNetwork&> Ask(const Call& call) {
    return gpu_.Try(call, [&] { return call(*cpu_); });
  }

  Guard<PersonNetwork> gpu_;
  std::unique_ptr<PersonNetwork> cpu_ = MakeBlazePoseOnAllCores();
};

}  // namespace

BackendMaker GuardFits(BackendMaker make_gpu, std::shared_ptr<GpuFailure> failure) {
  return [make = std::move(make_gpu), shared = std::move(failure)] {
    return std::make_unique<GuardedFits>(Guard(make, shared));
  };
}

NetworkMaker GuardNetwork(BackendMaker make_gpu, std::shared_ptr<GpuFailure> failure) {
  const NetworkMaker make = [maker = std::move(make_gpu)] {
    return MakeBlazePoseOn([maker](const Model& model) { return maker()->MakeNetwork(model.graph(), ReadCrop); });
  };
  return [make, shared = std::move(failure)] { return std::make_unique<GuardedNetwork>(Guard(make, shared)); };
}

}  // namespace driftless

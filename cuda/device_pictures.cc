#include "cuda/device_pictures.h"

#include <dlfcn.h>

#include <mutex>

#include "cuda/resources.h"

namespace driftless {
namespace {

constexpr int kRowAlignment = 256;

int ChromaRows(PictureStore::Extent extent) { return (extent.rows + 1) / 2; }

class DevicePictures final : public PictureStore {
 public:
  // The runtime's own. FFmpeg would take that only if the process had agreed to sleep in every wait.
  void* context() const override {
    CheckCuda(cudaStreamSynchronize(stream_.Handle()), "be bound to this thread");
    void* driver = dlopen("libcuda.so.1", RTLD_NOW);
    const auto current =
        reinterpret_cast<int (*)(void**)>(driver != nullptr ? dlsym(driver, "cuCtxGetCurrent") : nullptr);
    void* context = nullptr;
    if (current == nullptr || current(&context) != 0 || context == nullptr)
      throw CudaError("the driver names no context");
    return context;
  }
  void* stream() const override { return stream_.Handle(); }

  std::shared_ptr<const DevicePicture> Keep(const DevicePicture& source, Extent extent) override {
    const std::ptrdiff_t stride = (extent.row_bytes + kRowAlignment - 1) / kRowAlignment * kRowAlignment;
    const auto kept = std::make_shared<Kept>(spares_);
    kept->memory.Reserve(stride * (extent.rows + ChromaRows(extent)));
    auto *luma = kept->memory.At<std::uint8_t>(), *chroma = luma + stride * extent.rows;
    Copy(source, extent, luma, chroma, stride);
    kept->picture = {{luma, stride}, {chroma, stride}};
    return {kept, &kept->picture};
  }

  void Fetch(const DevicePicture& kept, Extent extent, std::uint8_t* luma, std::uint8_t* chroma,
             std::ptrdiff_t stride) override {
    Copy(kept, extent, luma, chroma, stride);
  }

 private:
  struct Spares {
    std::mutex mutex;
    std::vector<DeviceArena> memories;
  };

  // Borrows a spare's memory for its life.
  struct Kept {
    explicit Kept(std::shared_ptr<Spares> from) : spares(std::move(from)) {
      const std::lock_guard lock(spares->mutex);
      if (spares->memories.empty()) return;
      memory = std::move(spares->memories.back());
      spares->memories.pop_back();
    }
    ~Kept() {
      const std::lock_guard lock(spares->mutex);
      spares->memories.push_back(std::move(memory));
    }

    std::shared_ptr<Spares> spares;
    DeviceArena memory;
    DevicePicture picture;
  };

  void Copy(const DevicePicture& from, Extent extent, std::uint8_t* luma, std::uint8_t* chroma, std::ptrdiff_t stride) {
    stream_.CopyRowsAsync(luma, stride, from.luma, extent.row_bytes, extent.rows);
    stream_.CopyRowsAsync(chroma, stride, from.chroma, extent.row_bytes, ChromaRows(extent));
    stream_.Wait();
  }

  std::shared_ptr<Spares> spares_ = std::make_shared<Spares>();
  Stream stream_;
};

}  // namespace

std::unique_ptr<PictureStore> MakeDevicePictures() { return std::make_unique<DevicePictures>(); }

}  // namespace driftless

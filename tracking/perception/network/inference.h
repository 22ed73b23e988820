#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

struct xnn_runtime;

namespace driftless {

// A TensorFlow Lite network that XNNPACK runs, on the caller's thread.
class Inference {
 public:
  // Computes only the file's first `output_count` outputs. Throws std::runtime_error if XNNPACK cannot run it.
  Inference(std::span<const std::uint8_t> file, int output_count);

  // Row by row, with a pixel's channels together.
  std::span<float> input();
  void Run();
  const float* output(int index) const { return outputs_[index].data(); }

 private:
  struct DeleteRuntime {
    void operator()(xnn_runtime* runtime) const;
  };

  std::vector<float> input_;
  std::vector<std::vector<float>> outputs_, weights_;
  std::unique_ptr<xnn_runtime, DeleteRuntime> runtime_;
};

}  // namespace driftless

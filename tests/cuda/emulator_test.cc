#include "tests/cuda/emulator/emulator.h"

#include <gmock/gmock.h>

#include <array>
#include <numeric>
#include <string>
#include <vector>

namespace driftless::emulator {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr unsigned kAll = 0xFFFFFFFFU;
constexpr int kInts = 64;
constexpr std::size_t kBytes = kInts * sizeof(int);

class EmulatorTest : public testing::Test {
 protected:
  EmulatorTest() {
    Reset();
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    cudaMalloc(&device, kBytes);
  }
  ~EmulatorTest() override {
    cudaFree(device);
    cudaStreamDestroy(stream);
  }

  // The fault that the queued work ends in, if any.
  std::string Finish() {
    const cudaError_t status = cudaStreamSynchronize(stream);
    return status == cudaSuccess ? "" : cudaGetErrorString(status);
  }

  std::string Run(void (*kernel)(int*), dim3 blocks, dim3 threads, Order order = Order::kForward) {
    Reset({.order = order});
    void* addresses[] = {static_cast<void*>(&device)};
    cudaLaunchKernel(kernel, blocks, threads, addresses, 0, stream);
    return Finish();
  }

  std::vector<int> Download(int count = kInts) {
    std::vector<int> values(count);
    cudaMemcpyAsync(values.data(), device, count * sizeof(int), cudaMemcpyDeviceToHost, stream);
    EXPECT_THAT(Finish(), IsEmpty());
    return values;
  }

  cudaStream_t stream = nullptr;
  void* device = nullptr;
};

TEST_F(EmulatorTest, RunsEveryThreadOfEveryBlockOnce) {
  const auto kernel = [](int* out) {
    const unsigned block = blockIdx.y * gridDim.x + blockIdx.x;
    atomicAdd(out + block * 8 + (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x, 1);
  };
  for (const Order order : {Order::kForward, Order::kBackward, Order::kShuffled}) {
    cudaMemsetAsync(device, 0, kBytes, stream);
    ASSERT_THAT(Run(kernel, {4, 2}, {2, 2, 2}, order), IsEmpty());
    EXPECT_THAT(Download(), Each(1));
  }
}

TEST_F(EmulatorTest, ShufflesAndBallotsStayWithinTheirWarp) {
  const auto kernel = [](int* out) {
    const auto id = static_cast<int>(threadIdx.x);
    const int results[] = {__shfl_sync(kAll, id, 5), __shfl_xor_sync(kAll, id, 6), __shfl_up_sync(kAll, id, 2),
                           __shfl_up_sync(kAll, id, 4), static_cast<int>(__ballot_sync(kAll, id % 31 == 3))};
    if (id == 35) std::ranges::copy(results, out);
  };
  ASSERT_THAT(Run(kernel, 1, 64, Order::kShuffled), IsEmpty());
  EXPECT_THAT(Download(5), ElementsAre(37, 37, 33, 35, 4));
}

TEST_F(EmulatorTest, CountsBitsAsCudaDoes) {
  EXPECT_THAT((std::array{__ffs(0), __ffs(8), __clz(0), __clz(8), __clz(-1), __popc(0xF1U)}),
              ElementsAre(0, 4, 32, 28, 0, 5));
}

void Mirror(int* out, bool with_barrier) {
  __shared__ int values[kInts];
  values[threadIdx.x] = static_cast<int>(threadIdx.x);
  if (with_barrier) __syncthreads();
  out[kInts - 1 - threadIdx.x] = values[kInts - 1 - threadIdx.x];
}

TEST_F(EmulatorTest, MissingBarrierReadsPoisonedSharedMemory) {
  std::vector<int> expected(kInts);
  std::iota(expected.begin(), expected.end(), 0);
  ASSERT_THAT(Run([](int* out) { Mirror(out, true); }, 1, kInts), IsEmpty());
  EXPECT_EQ(Download(), expected);
  ASSERT_THAT(Run([](int* out) { Mirror(out, false); }, 1, kInts), IsEmpty());
  EXPECT_EQ(Download().back(), -1);
}

TEST_F(EmulatorTest, OrdersExposeARace) {
  const auto kernel = [](int* out) {
    out[0] = static_cast<int>(blockIdx.x);
    out[1] = static_cast<int>(threadIdx.x);
  };
  ASSERT_THAT(Run(kernel, 50, 256, Order::kForward), IsEmpty());
  EXPECT_THAT(Download(2), ElementsAre(49, 255));
  ASSERT_THAT(Run(kernel, 50, 256, Order::kBackward), IsEmpty());
  EXPECT_THAT(Download(2), ElementsAre(0, 0));
  ASSERT_THAT(Run(kernel, 50, 256, Order::kShuffled), IsEmpty());
  EXPECT_THAT(Download(2), Each(testing::Not(testing::AnyOf(0, 49, 255))));
}

TEST_F(EmulatorTest, DivergentBarriersAreDeadlocks) {
  const auto skipped = [](int*) {
    if (threadIdx.x != 40) __syncthreads();
  };
  const auto different = [](int*) {
    if (threadIdx.x < 32) __syncthreads();
    if (threadIdx.x >= 32) __syncthreads();
  };
  EXPECT_THAT(Run(skipped, 1, 64), HasSubstr("absent from the barrier"));
  EXPECT_THAT(Run(different, 1, 64), HasSubstr("emulator_test.cc"));
}

TEST_F(EmulatorTest, ShufflesWithAbsentLanesAreDeadlocks) {
  const auto skipped = [](int*) {
    if (threadIdx.x != 7) __shfl_sync(kAll, 0, 0);
    __syncthreads();
  };
  EXPECT_THAT(Run(skipped, 1, 32), HasSubstr("absent from the shuffle"));
  EXPECT_THAT(Run([](int*) { __ballot_sync(kAll, true); }, 1, 48), HasSubstr("absent from the shuffle"));
  EXPECT_THAT(Run([](int*) { __ballot_sync(0xFFFFU, true); }, 1, 32), HasSubstr("only whole warps"));
}

TEST_F(EmulatorTest, RefusesLaunchesOutsideTheLimits) {
  const auto idle = [](int*) {};
  EXPECT_THAT(Run(idle, 1, 1024), IsEmpty());
  EXPECT_THAT(Run(idle, 1, {33, 32}), HasSubstr("number of threads"));
  EXPECT_THAT(Run(idle, 0, 32), HasSubstr("number of blocks"));
  EXPECT_THAT(Run(idle, {1, 65536}, 32), HasSubstr("number of blocks"));

  Reset();
  std::array<char, 4097> large{};
  void* addresses[] = {&large};
  cudaLaunchKernel(+[](std::array<char, 4097>) {}, 1, 1, addresses, 0, stream);
  EXPECT_THAT(Finish(), HasSubstr("size of the arguments"));
}

TEST_F(EmulatorTest, NewMemoryIsPoisoned) { EXPECT_THAT(Download(), Each(-1)); }

TEST_F(EmulatorTest, FindsAWritePastTheEnd) {
  EXPECT_THAT(Run([](int* out) { out[threadIdx.x] = 0; }, 1, kInts + 1), HasSubstr("out of bounds"));
}

TEST_F(EmulatorTest, FindsAWriteBeforeTheStart) {
  EXPECT_THAT(Run([](int* out) { out[-1] = out[0]; }, 1, 1), HasSubstr("out of bounds"));
}

TEST_F(EmulatorTest, FindsPointersOfTheWrongKind) {
  int host[kInts + 1] = {};
  const auto fault_of = [&](cudaError_t status) {
    std::string fault = cudaGetErrorString(status);
    Reset();
    return fault;
  };
  EXPECT_THAT(fault_of(cudaMemcpyAsync(host, device, 4, cudaMemcpyHostToDevice, stream)), HasSubstr("mixes up"));
  EXPECT_THAT(fault_of(cudaMemcpyAsync(host, host + 1, 4, cudaMemcpyDeviceToHost, stream)), HasSubstr("mixes up"));
  EXPECT_THAT(fault_of(cudaMemcpyAsync(device, host, sizeof(host), cudaMemcpyHostToDevice, stream)),
              HasSubstr("outside its allocation"));
  EXPECT_THAT(fault_of(cudaMemsetAsync(host, 0, 4, stream)), HasSubstr("host pointer"));
  EXPECT_THAT(fault_of(cudaMemsetAsync(device, 0, 4, nullptr)), HasSubstr("default stream"));
  EXPECT_THAT(fault_of(cudaFreeHost(device)), HasSubstr("not an allocation"));
  int* pointer = host;
  void* addresses[] = {static_cast<void*>(&pointer)};
  EXPECT_THAT(fault_of(cudaLaunchKernel(+[](int*) {}, 1, 1, addresses, 0, stream)), HasSubstr("host pointer"));
}

TEST_F(EmulatorTest, CopiesHappenOnlyAtTheWait) {
  const int sent = 7;
  int received = 0;
  cudaMemcpyAsync(device, &sent, sizeof(int), cudaMemcpyHostToDevice, stream);
  cudaMemcpyAsync(&received, device, sizeof(int), cudaMemcpyDeviceToHost, stream);
  EXPECT_EQ(received, 0);
  EXPECT_THAT(Finish(), IsEmpty());
  EXPECT_EQ(received, 7);
}

TEST_F(EmulatorTest, FindsAnUploadOverwrittenInFlight) {
  int staged = 7;
  cudaMemcpyAsync(device, &staged, sizeof(int), cudaMemcpyHostToDevice, stream);
  staged = 8;
  EXPECT_THAT(Finish(), HasSubstr("changed in flight"));
}

}  // namespace
}  // namespace driftless::emulator

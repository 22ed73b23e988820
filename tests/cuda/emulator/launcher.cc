#include "tests/cuda/emulator/launcher.h"

#include <algorithm>
#include <array>
#include <boost/context/fiber.hpp>
#include <memory>
#include <numeric>
#include <random>
#include <span>
#include <string>

// NOLINTBEGIN(readability-identifier-naming): the names are CUDA's and the linker's.
dim3 threadIdx, blockIdx, blockDim, gridDim;
extern "C" [[gnu::weak]] char __start_emulated_shared[], __stop_emulated_shared[];
// NOLINTEND(readability-identifier-naming)

namespace driftless::emulator {
namespace {

using boost::context::fiber;

constexpr int kLanes = 32;
// Not a power of two, or the tops of all stacks would compete for the same cache lines.
constexpr std::size_t kStackBytes = 64 * 1024 + 320;

enum class State { kReady, kAtExchange, kAtBarrier, kFinished };

struct Thread {
  dim3 index;
  int lane = 0;
  State state = State::kReady;
  Site site;
  unsigned named_lanes = 0;
  std::uint32_t offer = 0;
  fiber own, launcher;
};

Thread* running = nullptr;
std::array<std::uint32_t, kLanes> exchanged;

// Lends a fibre the stack of a thread number. Mapping new ones would take most of a launch's time.
struct LentStack {
  std::size_t thread;

  boost::context::stack_context allocate() const {
    static std::vector<std::unique_ptr<char[]>> stacks;
    while (stacks.size() <= thread) stacks.push_back(std::make_unique_for_overwrite<char[]>(kStackBytes));
    return {.size = kStackBytes, .sp = stacks[thread].get() + kStackBytes};
  }
  void deallocate(boost::context::stack_context& /*stack*/) const {}
};

void Suspend(State state, Site site) {
  Thread& thread = *running;
  thread.state = state;
  thread.site = site;
  thread.launcher = std::move(thread.launcher).resume();
}

void Resume(Thread& thread) {
  running = &thread;
  threadIdx = thread.index;
  thread.own = std::move(thread.own).resume();
}

dim3 Unflatten(unsigned index, dim3 size) { return {index % size.x, index / size.x % size.y, index / size.x / size.y}; }

std::vector<int> Sequence(unsigned count, Order order) {
  std::vector<int> sequence(count);
  std::iota(sequence.begin(), sequence.end(), 0);
  if (order == Order::kBackward) std::ranges::reverse(sequence);
  if (order == Order::kShuffled) std::shuffle(sequence.begin(), sequence.end(), std::minstd_rand(count));
  return sequence;
}

[[noreturn]] void Fail(const std::string& what, const Site& site) {
  throw Fault(what + " at " + site.file_name() + ":" + std::to_string(site.line()));
}

// Whether any thread is in `state`. If so, all must be, at the same place in the source.
bool AllWait(std::span<const Thread> threads, State state, const char* complaint) {
  const auto waiting = std::ranges::find(threads, state, &Thread::state);
  if (waiting == threads.end()) return false;
  for (const Thread& thread : threads) {
    const bool is_there = thread.state == state && thread.site.line() == waiting->site.line() &&
                          thread.site.file_name() == waiting->site.file_name();
    if (!is_there) Fail(complaint, waiting->site);
  }
  return true;
}

// A warp goes all the way to its next barrier before another starts, which is what exposes a missing one.
void RunWarp(std::span<Thread> warp, const std::vector<int>& lane_order) {
  constexpr const char* kComplaint = "deadlock: a lane is absent from the shuffle or ballot";
  while (true) {
    for (const int lane : lane_order) {
      if (lane < std::ssize(warp)) Resume(warp[lane]);
    }
    if (!AllWait(warp, State::kAtExchange, kComplaint)) return;
    if (warp.size() < kLanes) Fail(kComplaint, warp[0].site);
    for (const Thread& thread : warp) {
      if (thread.named_lanes != 0xFFFFFFFFU) Fail("only whole warps are emulated in the exchange", thread.site);
      exchanged[thread.lane] = thread.offer;
    }
  }
}

void RunBlock(const KernelCall& call, std::span<Thread> threads, const std::vector<int>& warp_order,
              const std::vector<int>& lane_order) {
  std::fill(+__start_emulated_shared, +__stop_emulated_shared, static_cast<char>(kPoison));
  for (std::size_t i = 0; i < threads.size(); ++i) {
    Thread& thread = threads[i];
    thread.index = Unflatten(i, call.threads);
    thread.lane = static_cast<int>(i % kLanes);
    thread.own = fiber(std::allocator_arg, LentStack{i}, [&](fiber&& launcher) {
      thread.launcher = std::move(launcher);
      call.body();
      thread.state = State::kFinished;
      return std::move(thread.launcher);
    });
  }
  do {
    for (const int warp : warp_order) {
      const auto rest = threads.subspan(warp * kLanes);
      RunWarp(rest.first(std::min<std::size_t>(rest.size(), kLanes)), lane_order);
    }
  } while (AllWait(threads, State::kAtBarrier, "deadlock: a thread is absent from the barrier"));
}

}  // namespace

int CurrentLane() { return running->lane; }

const std::uint32_t* Exchange(unsigned lanes, std::uint32_t offer, Site site) {
  running->named_lanes = lanes;
  running->offer = offer;
  Suspend(State::kAtExchange, site);
  return exchanged.data();
}

void Barrier(Site site) { Suspend(State::kAtBarrier, site); }

void RunKernel(const KernelCall& call, Order order) {
  gridDim = call.blocks;
  blockDim = call.threads;
  std::vector<Thread> threads(blockDim.x * blockDim.y * blockDim.z);
  const std::vector<int> warp_order = Sequence((threads.size() + kLanes - 1) / kLanes, order);
  const std::vector<int> lane_order = Sequence(kLanes, order);
  for (const int block : Sequence(gridDim.x * gridDim.y * gridDim.z, order)) {
    blockIdx = Unflatten(block, gridDim);
    RunBlock(call, threads, warp_order, lane_order);
  }
}

}  // namespace driftless::emulator

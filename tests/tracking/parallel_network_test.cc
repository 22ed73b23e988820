#include "tracking/perception/network/parallel_network.h"

#include <gmock/gmock.h>

#include <atomic>
#include <barrier>

#include "base/parallel.h"

namespace driftless {
namespace {

const int kTogether = std::min(UsableCores(), 4);

// Answers with what it was asked. Its first calls, one for each core, wait for each other.
struct EchoingNetwork : PersonNetwork {
  EchoingNetwork(std::atomic<int>& all_calls, std::barrier<>& first) : calls(all_calls), meeting(first) {}

  std::vector<Crop> Detect(const FrameView& /*frame*/, const Crop& region) override {
    if (++calls <= kTogether) meeting.arrive_and_wait();
    return {region};
  }
  std::optional<Person> Look(const FrameView& frame, const Crop& crop) override {
    Person person;
    person.keypoints.fill({crop.centre});
    person.best_crop = person.mask.crop = Detect(frame, crop).front();
    return person;
  }

  std::atomic<int>& calls;
  std::barrier<>& meeting;
};

TEST(ParallelNetwork, MakesExpectedCallsTogetherAndOnceAndOthersWhenAsked) {
  std::atomic<int> calls = 0;
  std::barrier<> meeting(kTogether);
  const auto network = MakeParallelNetwork([&] { return std::make_unique<EchoingNetwork>(calls, meeting); });
  const std::vector<Crop> crops = {{{1, 0}, {0, 1}}, {{2, 0}, {0, 1}}, {{3, 0}, {0, 1}}};
  FrameView frame;
  network->Expect(frame, crops, std::span(crops).first(1));
  for (const Crop& crop : crops) EXPECT_EQ(network->Look(frame, crop).value().best_crop, crop);
  EXPECT_THAT(network->Detect(frame, crops[0]), testing::ElementsAre(crops[0]));
  EXPECT_EQ(calls, 4);

  EXPECT_THAT(network->Detect(frame, crops[1]), testing::ElementsAre(crops[1]));
  frame.time += std::chrono::seconds(1);
  network->Look(frame, crops[0]);
  EXPECT_EQ(calls, 6);
}

}  // namespace
}  // namespace driftless

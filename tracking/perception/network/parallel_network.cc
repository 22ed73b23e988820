#include "tracking/perception/network/parallel_network.h"

#include <algorithm>

#include "base/parallel.h"

namespace driftless {
namespace {

class ParallelNetwork final : public PersonNetwork {
 public:
  explicit ParallelNetwork(NetworkMaker make) : make_(std::move(make)) { networks_.push_back(make_()); }

  std::vector<Crop> Detect(const FrameView& frame, const Crop& region) override {
    const auto answer = Find(detections_, frame, region);
    return answer != detections_.end() ? answer->second : networks_.front()->Detect(frame, region);
  }

  std::optional<Person> Look(const FrameView& frame, const Crop& crop) override {
    const auto answer = Find(people_, frame, crop);
    return answer != people_.end() ? answer->second : networks_.front()->Look(frame, crop);
  }

  void Expect(const FrameView& frame, std::span<const Crop> crops, std::span<const Crop> regions) override {
    time_ = frame.time;
    people_.clear();
    detections_.clear();
    for (const Crop& crop : crops) people_.emplace_back(crop, std::nullopt);
    for (const Crop& region : regions) detections_.emplace_back(region, std::vector<Crop>());
    const std::size_t calls = crops.size() + regions.size();
    const std::size_t lanes = std::min<std::size_t>(calls, UsableCores());
    while (networks_.size() < lanes) networks_.push_back(make_());
    ForEachInParallel(lanes, [&](std::size_t lane) {
      for (std::size_t call = lane; call < calls; call += lanes) {
        if (call < crops.size()) {
          people_[call].second = networks_[lane]->Look(frame, crops[call]);
        } else {
          detections_[call - crops.size()].second = networks_[lane]->Detect(frame, regions[call - crops.size()]);
        }
      }
    });
  }

 private:
  template <typename Answer>
  using Answers = std::vector<std::pair<Crop, Answer>>;

  template <typename Answer>
  typename Answers<Answer>::const_iterator Find(const Answers<Answer>& answers, const FrameView& frame,
                                                const Crop& crop) const {
    return std::ranges::find_if(answers, [&](const auto& it) { return frame.time == time_ && it.first == crop; });
  }

  NetworkMaker make_;
  std::vector<std::unique_ptr<PersonNetwork>> networks_;
  VideoTime time_;
  Answers<std::optional<Person>> people_;
  Answers<std::vector<Crop>> detections_;
};

}  // namespace

std::unique_ptr<PersonNetwork> MakeParallelNetwork(NetworkMaker make) {
  return std::make_unique<ParallelNetwork>(std::move(make));
}

}  // namespace driftless

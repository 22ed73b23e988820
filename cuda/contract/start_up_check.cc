#include "cuda/contract/start_up_check.h"

#include <algorithm>

#include "cuda/contract/rehearsal.h"

namespace driftless {
namespace {

using Source = RehearsalOptions::Source;

// The tracker's widest search.
Lattice WideLattice() { return MakeLattice(6, 6, 4); }

// None has twice the candidates of the one before. So, whatever the size of the GPU, a batch has a search for each
// number of lanes that may share a candidate.
constexpr int kReaches[][3] = {{1, 1, 0}, {2, 1, 0}, {1, 1, 1}, {2, 1, 1}, {2, 2, 1}, {3, 3, 1},
                               {3, 3, 2}, {4, 4, 2}, {5, 4, 3}, {6, 6, 3}, {7, 7, 4}, {9, 9, 5}};

// Of the size that a window has on average.
SceneOptions UsualScene(unsigned seed) {
  SceneOptions scene = kTypicalScene;
  scene.seed = seed;
  scene.width = 210 + static_cast<int>(seed);
  scene.height = 260;
  return scene;
}

}  // namespace

StartUpCheck::StartUpCheck(ChamferBackend& trusted) : trusted_(trusted) {
  std::vector<Rehearsal*> kinds;
  for (const RehearsalOptions& options : {RehearsalOptions{UsualScene(1), Source::kTaught, 2, 1920, 1080},
                                          {UsualScene(2), Source::kEvenStage, 1},
                                          {.scene = UsualScene(3), .source = Source::kUnevenStage, .step = 1},
                                          {.scene = UsualScene(4), .source = Source::kMask, .hides_a_limb = true},
                                          {UsualScene(5), Source::kSuitColor, 1}}) {
    kinds.push_back(&rehearsals_.emplace_back(trusted, options));
  }
  kinds[1]->job().terms.covers = {1, {{{60, 130}, 45}}};
  Rehearsal& large = rehearsals_.emplace_back(trusted, RehearsalOptions{kTypicalScene, Source::kHinted, 1});

  works_ = {{"a step", {AddJob(*kinds.front(), MakeLattice(2, 2, 1))}},
            {"a search", {AddJob(large, WideLattice())}},
            {"a batch", {}}};
  for (std::size_t index = 0; index < kMaxBatch; ++index) {
    const auto& [x, y, z] = kReaches[index < std::size(kReaches) ? index : index % 5];
    works_.back().jobs.push_back(AddJob(*kinds[index % kinds.size()], MakeLattice(x, y, z)));
  }
}

StartUpCheck::~StartUpCheck() = default;

FitJob* StartUpCheck::AddJob(Rehearsal& rehearsal, const Lattice& lattice) {
  FitJob& job = jobs_.emplace_back(rehearsal.job());
  job.mask = masks_.emplace_back(job.mask.begin(), job.mask.end());
  job.terms.lattice = lattice;
  return &job;
}

Problem StartUpCheck::Disagreement(ChamferBackend& tested) {
  const Scene scene = MakeScene(kTypicalScene);
  const Mask mask = DrawFigure(trusted_, scene, {0.04F, -0.02F, 0.1F});
  for (ChamferBackend* backend : {&tested, &trusted_}) {
    backend->SetCovers({});
    Load(*backend, scene, mask);
  }
  if (Problem problem = CompareStages(tested, trusted_, scene, MakeLattice(3, 3, 2))) return problem;
  for (const Work& work : works_) {
    if (Problem problem = CompareFits(tested, trusted_, work.jobs)) return "in " + (work.name + (", " + *problem));
  }
  const std::unique_ptr<PictureStore> store = tested.MakePictureStore();
  if (!store) return std::nullopt;
  const std::shared_ptr kept = rehearsals_.front().KeepPicture(*store);
  FitJob job = rehearsals_.front().job();
  job.shot->cutout.on_device = *kept;
  const Problem problem = CompareFits(tested, trusted_, std::array{&job});
  return problem ? Problem("in a frame on the GPU, " + *problem) : std::nullopt;
}

Race StartUpCheck::WorstRace(ChamferBackend& tested, const Stopwatch& stopwatch) {
  std::vector<Race> races;
  for (const Work& work : works_) {
    const auto time = [&](ChamferBackend& backend) {
      backend.Fit(work.jobs);
      return stopwatch([&] { backend.Fit(work.jobs); });
    };
    races.push_back({work.name, time(tested), time(trusted_)});
  }
  return std::ranges::max(races, {}, [](const Race& race) { return race.tested_s / race.trusted_s; });
}

}  // namespace driftless

#include <algorithm>
#include <list>

#include "cuda/checks/checks.h"
#include "cuda/checks/reference_backend.h"
#include "cuda/contract/fit_formulas.h"
#include "cuda/contract/rehearsal.h"

namespace driftless {
namespace {

using Source = RehearsalOptions::Source;

constexpr SceneOptions kSmallScene{.width = 70, .height = 75, .limbs = 4, .rings = 6, .sides = 6};

// Widths on both sides of a word and a vector, with each step that has a loop of its own.
Problem MasksOfEveryRuleAndStep(ChamferBackend& backend) {
  constexpr std::pair<int, int> kSizes[] = {{1, 1}, {31, 9}, {32, 40}, {33, 2}, {64, 21}, {1, 30}, {131, 47}};
  ReferenceBackend reference;
  unsigned seed = 0;
  for (const auto& [width, height] : kSizes) {
    for (const Source source :
         {Source::kEvenStage, Source::kUnevenStage, Source::kTaught, Source::kHinted, Source::kSuitColor}) {
      const int step = 1 << (++seed % 4);
      Rehearsal rehearsal(reference, {{.seed = seed, .width = width, .height = height, .limbs = 2}, source, step});
      Mask found(width * height, 0xFF), expected(found.size());
      backend.Segment(*rehearsal.job().shot, found);
      reference.Segment(*rehearsal.job().shot, expected);
      const auto wrong = std::ranges::mismatch(found, expected).in1;
      if (wrong == found.end()) continue;
      return "with seed " + std::to_string(seed) + ", the mask differs at " +
             CellName({width, height}, static_cast<int>(wrong - found.begin()));
    }
  }
  return std::nullopt;
}

Problem FitsFindTheTranslation(ChamferBackend& backend) {
  ReferenceBackend reference;
  for (const Source source : {Source::kUnevenStage, Source::kHinted, Source::kSuitColor, Source::kMask}) {
    const RehearsalOptions options{{.seed = 21, .width = 220, .height = 240, .rings = 16, .sides = 12, .zoom = 0.9F},
                                   source};
    Rehearsal rehearsal(reference, options);
    backend.Fit(std::array{&rehearsal.job()});
    const Float3 miss = TranslationOf(rehearsal.job().result.estimate) + -1 * options.truth;
    if (std::hypot(miss.x, miss.y) < 0.004F && std::abs(miss.z) < 0.03F) continue;
    return "the fit is off by " + std::to_string(std::hypot(miss.x, miss.y)) + " m across and " +
           std::to_string(miss.z) + " m in depth";
  }
  return std::nullopt;
}

// Batches that grow and shrink, of jobs that differ in everything.
Problem BatchesOfUnlikeJobs(ChamferBackend& backend) {
  ReferenceBackend reference;
  std::list<Rehearsal> rehearsals;
  std::vector<FitJob*> jobs;
  for (int index = 0; index < kMaxBatch; ++index) {
    RehearsalOptions options{kSmallScene, static_cast<Source>(index % 4), 1 << (index % 3)};
    options.scene.seed = index + 1;
    options.scene.width += index;
    options.scene.rings += index % 5;
    options.hides_a_limb = index % 2 == 1;
    jobs.push_back(&rehearsals.emplace_back(reference, options).job());
  }
  for (const std::size_t count : {2, kMaxBatch, 2, 3}) {
    if (Problem problem = CompareFits(backend, reference, std::span(jobs).last(count))) return problem;
  }
  return std::nullopt;
}

Problem RevisionsAreNoticed(ChamferBackend& backend) {
  ReferenceBackend reference;
  Rehearsal rehearsal(reference, {kSmallScene});
  const std::array jobs = {&rehearsal.job()};
  backend.Fit(jobs);
  for (MeshVertex& vertex : rehearsal.mesh().vertices) vertex.rest.z *= 0.9F;
  rehearsal.mesh().revision = NewRevision();
  if (Problem problem = CompareFits(backend, reference, jobs)) return "with a new mesh, " + *problem;
  std::fill_n(rehearsal.stage().levels.begin(), rehearsal.stage().PlaneBytes() / 5, 20);
  rehearsal.stage().revision = NewRevision();
  if (Problem problem = CompareFits(backend, reference, jobs)) return "with a new stage, " + *problem;
  return std::nullopt;
}

}  // namespace

std::vector<Check> FitChecks() {
  return {{"MasksOfEveryRuleAndStep", MasksOfEveryRuleAndStep},
          {"FitsFindTheTranslation", FitsFindTheTranslation},
          {"BatchesOfUnlikeJobs", BatchesOfUnlikeJobs},
          {"RevisionsAreNoticed", RevisionsAreNoticed}};
}

}  // namespace driftless

#include "cuda/contract/comparison.h"

#include "cuda/contract/rehearsal.h"

namespace driftless {

std::optional<std::string> QuickDisagreement(ChamferBackend& tested, ChamferBackend& trusted) {
  const Scene scene = MakeScene({});
  const Mask mask = DrawFigure(trusted, scene, {0.04F, -0.02F, 0.1F});
  Load(tested, scene, mask);
  Load(trusted, scene, mask);
  if (Problem problem = CompareStages(tested, trusted, scene, MakeLattice(3, 3, 2))) return problem;
  Rehearsal rehearsal(trusted, {});
  return CompareFits(tested, trusted, std::array{&rehearsal.job()});
}

}  // namespace driftless

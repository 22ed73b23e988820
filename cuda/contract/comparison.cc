#include "cuda/contract/comparison.h"

#include "cuda/contract/differences.h"
#include "cuda/contract/scene.h"

namespace driftless {

std::optional<std::string> QuickDisagreement(ChamferBackend& tested, ChamferBackend& trusted) {
  const Scene scene = MakeScene({});
  const Mask mask = DrawFigure(trusted, scene, {0.04F, -0.02F, 0.1F});
  Load(tested, scene, mask);
  Load(trusted, scene, mask);
  return CompareStages(tested, trusted, scene, MakeLattice(3, 3, 2));
}

}  // namespace driftless

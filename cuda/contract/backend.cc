#include "cuda/contract/backend.h"

#include "cuda/contract/fit_formulas.h"

namespace driftless {
namespace {

void Refine(ChamferBackend& backend, FitJob& job) {
  const FitTerms& terms = job.terms;
  Estimate& estimate = job.result.estimate = StartEstimate(terms, job.result.basin.translation);
  PartState parts[kMaxParts] = {};
  for (const float residual_scale : std::span(terms.residual_scales, terms.step_count)) {
    PartOffsets offsets{.residual_scale = residual_scale};
    for (int part = 0; part < kMaxParts; ++part)
      offsets.parts[part] = OffsetOf(terms.parts[part], parts[part], estimate);
    job.result.sums = backend.Accumulate(offsets);
    const auto presence = Presence(terms.grid, job.mask, terms.probes, TranslationOf(estimate));
    for (int part = 0; part < kMaxParts; ++part)
      EliminatePart(terms.parts[part], job.result.sums.parts[part], presence[part], parts[part]);
    const Matrix<kUnknowns, 1> reversed_step = StepUnknowns(terms, parts, estimate);
    for (PartState& part : parts) StepPart(reversed_step, part);
  }
}

}  // namespace

void ChamferBackend::Fit(std::span<FitJob* const> jobs) {
  for (FitJob* job : jobs) {
    const FitTerms& terms = job->terms;
    if (job->shot) Segment(*job->shot, job->mask);
    SetMesh(*job->mesh);
    SetMask(terms.grid, job->mask);
    SetCovers(terms.covers);
    Render(std::span(terms.camera_from_rest, terms.bone_count));
    job->result = {.basin = Search(terms.lattice)};
    Refine(*this, *job);
  }
}

std::array<double, kMaxParts> Presence(const Grid& grid, std::span<const std::uint8_t> mask, const Probes& probes,
                                       Float3 translation) {
  std::array<int, kMaxParts> on_grid{}, on_mask{};
  for (const Probe& probe : std::span(probes.points, probes.count)) {
    const int cell = CellOfProbe(grid, probe, translation);
    if (cell < 0) continue;
    ++on_grid[probe.part];
    if (mask[cell] != 0) ++on_mask[probe.part];
  }
  std::array<double, kMaxParts> presence;
  for (int part = 0; part < kMaxParts; ++part)
    presence[part] = PartPresence(probes, part, on_grid[part], on_mask[part]);
  return presence;
}

}  // namespace driftless

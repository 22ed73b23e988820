#include "cuda/contract/differences.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>

#include "cuda/contract/formulas.h"

namespace driftless {
namespace {

using std::to_string;

// Of a float sum, relative to the sum of its terms' sizes.
constexpr double kSumRounding = 2e-5;

// The values that rounding could give.
struct Range {
  double low = std::numeric_limits<double>::infinity();
  double high = -std::numeric_limits<double>::infinity();

  void Include(double value) {
    low = std::min(low, value);
    high = std::max(high, value);
  }
  void Include(const Range& other) {
    Include(other.low);
    Include(other.high);
  }
  void Add(const Range& term) {
    low += term.low - kSumRounding * std::abs(term.low);
    high += term.high + kSumRounding * std::abs(term.high);
  }
  bool Excuses(double a, double b) const { return std::abs(a - b) <= high - low; }
};

std::array<Float3, 5> Nudged(const Grid& grid, const OutlinePoint& point, Float3 shift) {
  const float d = kRoundingCells * MetresPerCell(grid.lens, point.position + shift);
  return {shift, shift + Float3{d, d, 0}, shift + Float3{d, -d, 0}, shift + Float3{-d, d, 0},
          shift + Float3{-d, -d, 0}};
}

// The outlines may differ by a borderline edge, so a range covers both.
struct Evidence {
  Evidence(ChamferBackend& tested, ChamferBackend& trusted)
      : field(trusted.ReadDistances()), outlines{tested.ReadOutline(), trusted.ReadOutline()} {}

  std::vector<float> field;
  std::vector<OutlinePoint> outlines[2];
};

Range CostRange(const Grid& grid, const Evidence& evidence, const Lattice& lattice, int index) {
  const Candidate candidate = CandidateAt(lattice, index);
  Range range;
  for (const auto& outline : evidence.outlines) {
    Range weighted{0, 0};
    double length = 0;
    for (const OutlinePoint& point : outline) {
      Range term;
      for (const Float3 translation : Nudged(grid, point, candidate.translation)) {
        term.Include(point.length * PointCost(grid, evidence.field.data(), point, translation, lattice.truncation));
      }
      weighted.Add(term);
      length += point.length;
    }
    range.Include(CandidateCost(candidate, weighted.low, length) - 1e-6);
    range.Include(CandidateCost(candidate, weighted.high, length) + 1e-6);
  }
  return range;
}

constexpr int kSumEntries = sizeof(PartSums) / sizeof(float);
using SumRanges = std::array<Range, kSumEntries>;

std::array<float, kSumEntries> Entries(const PartSums& sums) {
  return std::bit_cast<std::array<float, kSumEntries>>(sums);
}

SumRanges PartRanges(const Grid& grid, const Evidence& evidence, const PartOffsets& offsets, int part) {
  SumRanges ranges;
  for (const auto& outline : evidence.outlines) {
    SumRanges totals;
    totals.fill({-1e-7, 1e-7});
    for (const OutlinePoint& point : outline) {
      if (point.part != part) continue;
      SumRanges terms;
      for (const Float3 shift : Nudged(grid, point, offsets.parts[part].shift)) {
        PartSums sums;
        AddPoint(grid, evidence.field.data(), point, {shift, offsets.parts[part].margin}, offsets.residual_scale, sums);
        const auto entries = Entries(sums);
        for (int i = 0; i < kSumEntries; ++i) terms[i].Include(entries[i]);
      }
      for (int i = 0; i < kSumEntries; ++i) totals[i].Add(terms[i]);
    }
    for (int i = 0; i < kSumEntries; ++i) ranges[i].Include(totals[i]);
  }
  return ranges;
}

}  // namespace

std::string CellName(const Grid& grid, int index) {
  return "cell (" + to_string(index % grid.width) + ", " + to_string(index / grid.width) + ")";
}

bool IsNear(Float3 a, Float3 b, float tolerance) {
  return std::abs(a.x - b.x) <= tolerance && std::abs(a.y - b.y) <= tolerance && std::abs(a.z - b.z) <= tolerance;
}

Problem CompareDistances(ChamferBackend& tested, ChamferBackend& trusted, const Grid& grid) {
  const std::vector<float> found = tested.ReadDistances();
  const std::vector<float> expected = trusted.ReadDistances();
  if (found.size() != expected.size()) return "the distance field has the wrong size";
  for (int i = 0; i < std::ssize(found); ++i) {
    if (std::abs(found[i] - expected[i]) <= 1e-5F) continue;
    return "the distance at " + CellName(grid, i) + " is " + to_string(found[i]) + ", not " + to_string(expected[i]);
  }
  return std::nullopt;
}

Problem CompareSearches(ChamferBackend& tested, ChamferBackend& trusted, const Grid& grid, const Lattice& lattice) {
  const SearchResult found = tested.Search(lattice);
  const SearchResult expected = trusted.Search(lattice);
  const std::string choice = "the search chose candidate " + to_string(found.index);
  if (found.index < 0 || found.index >= CandidateCount(lattice)) return choice + ", which does not exist";
  if (!IsNear(found.translation, CandidateAt(lattice, found.index).translation, 1e-5F)) {
    return choice + " but gave another's translation";
  }
  const Evidence evidence(tested, trusted);
  Range range = CostRange(grid, evidence, lattice, found.index);
  const Range best = CostRange(grid, evidence, lattice, expected.index);
  if (range.low > best.high || best.low > range.high) return choice + ", not " + to_string(expected.index);
  range.Include(best);
  if (range.Excuses(found.cost, expected.cost)) return std::nullopt;
  return choice + " at a cost of " + to_string(found.cost) + ", not " + to_string(expected.cost);
}

Problem CompareSums(ChamferBackend& tested, ChamferBackend& trusted, const Grid& grid, const PartOffsets& offsets) {
  const OutlineSums found_sums = tested.Accumulate(offsets);
  const OutlineSums expected_sums = trusted.Accumulate(offsets);
  const Evidence evidence(tested, trusted);
  for (int part = 0; part < kMaxParts; ++part) {
    const SumRanges ranges = PartRanges(grid, evidence, offsets, part);
    const auto found = Entries(found_sums.parts[part]);
    const auto expected = Entries(expected_sums.parts[part]);
    for (int i = 0; i < kSumEntries; ++i) {
      if (ranges[i].Excuses(found[i], expected[i])) continue;
      return "sum " + to_string(i) + " of part " + to_string(part) + " is " + to_string(found[i]) + ", not " +
             to_string(expected[i]);
    }
  }
  return std::nullopt;
}

Problem CompareStages(ChamferBackend& tested, ChamferBackend& trusted, const Scene& scene, const Lattice& lattice) {
  if (Problem problem = CompareDistances(tested, trusted, scene.grid)) return problem;
  if (Problem problem = CompareRenderings(tested, trusted, scene)) return problem;
  if (Problem problem = CompareSearches(tested, trusted, scene.grid, lattice)) return problem;
  return CompareSums(tested, trusted, scene.grid, RandomOffsets(1));
}

}  // namespace driftless

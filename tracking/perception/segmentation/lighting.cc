#include "tracking/perception/segmentation/lighting.h"

#include <algorithm>
#include <cmath>
#include <span>

namespace driftless {
namespace {

// Tolerances in 8-bit levels: a floor for compression, and a multiple of the median difference for noise.
constexpr float kLumaTolerance = 7;
constexpr float kChromaTolerance = 5;
constexpr float kToleranceOverNoise = 4;
// Keeps black pixels from deciding the gain.
constexpr float kGainDamping = 4;

// The most that light changes from one sparse pixel to the next, and what noise adds to that, in levels.
constexpr float kSteepestGain = 0.16F;
constexpr float kSteepestShift = 7;
constexpr float kLumaNoise = 4;
// A smooth area may be somebody's clothes if it is smaller than this, or nowhere this near to the overall gain.
constexpr int kLeastLitArea = kSparsePixels / 5;
constexpr float kFurthestGainShare = 0.3F;
// Less unevenness than this is within the tolerances anyway.
constexpr float kEvenGain = 0.04F;
constexpr float kEvenShift = 2;
// Fewer uneven places than this are the actor's own shadow and glow.
constexpr int kLeastUnevenArea = kSparsePixels / 32;

// Y above black, and U and V about zero.
using Color = std::array<float, 3>;

Color ColorAt(const FrameView& picture, int x, int y) {
  const auto chroma = [&](int plane) -> int { return picture.planes[plane].row(y / 2)[x / 2]; };
  return {static_cast<float>(std::max(picture.planes[0].row(y)[x] - picture.encoding.black_level(), 0)),
          chroma(1) - 128.0F, chroma(2) - 128.0F};
}

struct Sample {
  Color seen, stage;

  float Gain() const { return (seen[0] + kGainDamping) / (stage[0] + kGainDamping); }
  float Change(int plane, float gain) const { return seen[plane] - gain * stage[plane]; }
};

// The median of `measure`, to the nearest `unit` and within 512 of those from zero. Counting is faster than sorting.
template <typename Measure>
float SparseMedian(float unit, Measure measure) {
  constexpr int kZero = 512;
  std::array<std::uint16_t, 2 * kZero + 1> counts{};
  for (int index = 0; index < kSparsePixels; ++index)
    ++counts[std::clamp(static_cast<int>(measure(index) * (1 / unit) + (kZero + 0.5F)), 0, 2 * kZero)];
  int bin = 0;
  for (int below = counts[0]; below <= kSparsePixels / 2; below += counts[bin]) ++bin;
  return (bin - kZero) * unit;
}

// The actor covers too little of a picture to move a median.
Light OverallLight(const SparseGrid<Sample>& samples) {
  constexpr float kUnit = 1.0F / 128;
  const float gain = std::max(kUnit, 1 + SparseMedian(kUnit, [&](int index) { return samples[index].Gain() - 1; }));
  const auto shift = [&](int plane) {
    return SparseMedian(0.125F, [&](int index) { return samples[index].Change(plane, gain); });
  };
  return {gain, shift(1), shift(2), gain};
}

SparseGrid<bool> SmoothPlaces(const SparseGrid<Sample>& samples, const SparseGrid<Light>& lights) {
  SparseGrid<float> slack;
  for (int index = 0; index < kSparsePixels; ++index)
    slack[index] = kSteepestGain / 2 * lights[index].gain + kLumaNoise / (samples[index].stage[0] + kGainDamping);
  SparseGrid<bool> is_smooth;
  is_smooth.fill(true);
  const auto compare = [&](int a, int b) {
    if (std::abs(lights[a].gain - lights[b].gain) > slack[a] + slack[b] ||
        std::abs(lights[a].u_shift - lights[b].u_shift) + std::abs(lights[a].v_shift - lights[b].v_shift) >
            kSteepestShift) {
      is_smooth[a] = is_smooth[b] = false;
    }
  };
  for (int index = 0; index < kSparsePixels; ++index) {
    if (index % kSparseGridSide > 0) compare(index, index - 1);
    if (index >= kSparseGridSide) compare(index, index - kSparseGridSide);
  }
  return is_smooth;
}

// Keeps the lights of the wide smooth areas, and gives each other place the nearest of those. False if there is none.
bool KeepWideAreas(SparseGrid<bool> is_smooth, float overall_gain, SparseGrid<Light>& lights) {
  const auto is_near_overall = [&](int index) {
    return std::abs(lights[index].gain - overall_gain) < kFurthestGainShare * overall_gain;
  };
  SparseGrid<int> queue;
  int end = 0;
  for (int seed = 0; seed < kSparsePixels; ++seed) {
    const int begin = end;
    const auto join = [&](int index) {
      if (is_smooth[index]) queue[end++] = index;
      is_smooth[index] = false;
    };
    join(seed);
    for (int next = begin; next < end; ++next) ForSparseNeighbours(queue[next], join);
    if (end - begin < kLeastLitArea || std::none_of(queue.begin() + begin, queue.begin() + end, is_near_overall))
      end = begin;
  }
  SparseGrid<bool> is_known{};
  for (const int index : std::span(queue).first(end)) is_known[index] = true;
  for (int next = 0; next < end && end < kSparsePixels; ++next) {
    ForSparseNeighbours(queue[next], [&](int index) {
      if (is_known[index]) return;
      is_known[index] = true;
      lights[index] = lights[queue[next]];
      queue[end++] = index;
    });
  }
  return end > 0;
}

// Sets each place to combine(before, here, after): along the rows, and then down the columns.
template <typename Combine>
void Filter(SparseGrid<Light>& lights, Combine combine) {
  for (const int stride : {1, kSparseGridSide}) {
    const SparseGrid<Light> source = lights;
    for (int line = 0; line < kSparseGridSide; ++line) {
      const int first = line * (kSparseGridSide / stride);
      const int last = first + (kSparseGridSide - 1) * stride;
      for (int at = first; at <= last; at += stride)
        lights[at] = combine(source[std::max(at - stride, first)], source[at], source[std::min(at + stride, last)]);
    }
  }
}

// Moves `value` up to `reach` towards `target`.
float Towards(float value, float target, float reach) {
  return target + (value - std::clamp(value, target - reach, target + reach));
}

// Returns whether the light differs enough from `overall`.
bool FindLocalLights(const SparseGrid<Sample>& samples, const Light& overall, SparseGrid<Light>& lights) {
  std::ranges::transform(samples, lights.begin(), [](const Sample& sample) {
    const float gain = sample.Gain();
    return Light{gain, sample.Change(1, gain), sample.Change(2, gain), gain};
  });
  if (!KeepWideAreas(SmoothPlaces(samples, lights), overall.gain, lights)) return false;
  Filter(lights, [](const Light& before, const Light& here, const Light& after) {
    return Mix(here, Mix(before, after, 0.5F), 0.6F);
  });
  int uneven_area = 0;
  for (Light& light : lights) {
    const float gain = Towards(light.gain, overall.gain, kEvenGain * overall.gain);
    light = {gain, Towards(light.u_shift, overall.u_shift, kEvenShift),
             Towards(light.v_shift, overall.v_shift, kEvenShift), gain};
    if (gain != overall.gain || light.u_shift != overall.u_shift || light.v_shift != overall.v_shift) ++uneven_area;
  }
  if (uneven_area < kLeastUnevenArea) return false;
  Filter(lights, [](const Light& before, Light here, const Light& after) {
    here.brightest_gain = std::max({before.brightest_gain, here.brightest_gain, after.brightest_gain});
    return here;
  });
  return true;
}

}  // namespace

void Lighting::Measure(const FrameView& frame, const FrameView& stage, int margin_px) {
  const ImageSize size = frame.size();
  places_per_pixel_ = {1.0F * kSparseGridSide / size.width, 1.0F * kSparseGridSide / size.height};
  const auto inside = [&](int at, int side) {
    const int margin = std::min(margin_px, (side - 1) / 2);
    return std::clamp(at, margin, side - 1 - margin);
  };
  SparseGrid<Sample> samples;
  int count = 0;
  ForSparsePixels(size, [&](int x, int y) {
    x = inside(x, size.width);
    y = inside(y, size.height);
    samples[count++] = {ColorAt(frame, x, y), ColorAt(stage, x, y)};
  });
  overall_ = OverallLight(samples);
  is_even_ = !FindLocalLights(samples, overall_, local_);

  constexpr float kNoiseUnit = 0.125F;
  const auto light_at = [&](int index) -> const Light& { return is_even_ ? overall_ : local_[index]; };
  const float luma_noise =
      SparseMedian(kNoiseUnit, [&](int index) { return std::abs(samples[index].Change(0, light_at(index).gain)); });
  const float chroma_noise = SparseMedian(kNoiseUnit, [&](int index) {
    const Light& light = light_at(index);
    return std::abs(samples[index].Change(1, light.gain) - light.u_shift) +
           std::abs(samples[index].Change(2, light.gain) - light.v_shift);
  });
  tolerances_ = {std::hypot(kLumaTolerance, kToleranceOverNoise * luma_noise),
                 std::hypot(kChromaTolerance, kToleranceOverNoise * chroma_noise)};
}

void Lighting::Follow(const FrameView& frame, const FrameView& stage) {
  constexpr Duration kLongestKept = std::chrono::milliseconds(90);
  constexpr int kNoticeableLevels = 3, kGlanceSide = 8;
  decltype(glanced_) glance;
  int changed = 0;
  for (int index = 0; index < std::ssize(glance); ++index) {
    const int x = (2 * (index % kGlanceSide) + 1) * frame.size().width / (2 * kGlanceSide);
    const int y = (2 * (index / kGlanceSide) + 1) * frame.size().height / (2 * kGlanceSide);
    glance[index] = {frame.planes[0].row(y)[x], frame.planes[1].row(y / 2)[x / 2], frame.planes[2].row(y / 2)[x / 2]};
    changed += std::ranges::equal(glance[index], glanced_[index],
                                  [](int now, int then) { return std::abs(now - then) < kNoticeableLevels; })
                   ? 0
                   : 1;
  }
  // The actor may cover some.
  if (measured_ && frame.time > *measured_ && frame.time - *measured_ < kLongestKept &&
      changed <= std::ssize(glance) / 8)
    return;
  Measure(frame, stage);
  measured_ = frame.time;
  glanced_ = glance;
}

}  // namespace driftless

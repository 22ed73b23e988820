#include "formats/fbx/writer/settings.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <string>

#include "base/error.h"
#include "formats/fbx/properties.h"
#include "formats/fbx/writer/entries.h"

namespace driftless {
namespace {

constexpr double kWrittenTicksPerSecond = 46'186'158'000;
constexpr double kLongestTakeS = 1e8;

struct TimeMode {
  std::int32_t number;
  double rate_hz;
};

constexpr std::int32_t kDropFrameMode = 8, kFullFrameNtscMode = 9, kCustomMode = 14;
constexpr std::array<TimeMode, 14> kTimeModes = {{{1, 120},
                                                  {2, 100},
                                                  {3, 60},
                                                  {4, 50},
                                                  {5, 48},
                                                  {6, 30},
                                                  {kFullFrameNtscMode, 30 / 1.001},
                                                  {10, 25},
                                                  {11, 24},
                                                  {12, 1000},
                                                  {13, 24 / 1.001},
                                                  {15, 96},
                                                  {16, 72},
                                                  {17, 60 / 1.001}}};
// A frame time of six decimals, as in BVH, is this near. NTSC's rates lie ten times as far from whole ones.
constexpr double kSameRateShare = 1e-4;

std::vector<FbxRecord> AxesAndUnit(const Eigen::Affine3d& stage_from_file) {
  const double unit_m = stage_from_file.linear().col(0).norm();
  std::vector<FbxRecord> entries;
  for (const auto& [name, on_stage] : {std::pair("UpAxis", 1), {"FrontAxis", 2}, {"CoordAxis", 0}}) {
    const Eigen::Vector3d in_file = stage_from_file.linear().row(on_stage) / unit_m;
    int axis = 0;
    in_file.cwiseAbs().maxCoeff(&axis);
    if (!(in_file.cwiseAbs() - Eigen::Vector3d::Unit(axis)).isZero(1e-5))
      throw InputError("its axes are tilted or have different units, which FBX cannot state");
    entries.push_back(FbxEntry(name, kFbxInt, axis));
    entries.push_back(FbxEntry(std::string(name) + "Sign", kFbxInt, in_file[axis] > 0 ? 1 : -1));
  }
  entries.push_back(FbxEntry("OriginalUpAxis", kFbxInt, -1));
  entries.push_back(FbxEntry("OriginalUpAxisSign", kFbxInt, 1));
  entries.push_back(FbxEntry("UnitScaleFactor", kFbxDouble, 100 * unit_m));
  entries.push_back(FbxEntry("OriginalUnitScaleFactor", kFbxDouble, 100 * unit_m));
  return entries;
}

}  // namespace

FbxTimeline::FbxTimeline(const Animation& animation) : time_mode_(kCustomMode) {
  if (animation.frame_time_s > 0) rate_hz_ = 1 / animation.frame_time_s;
  for (const TimeMode& mode : kTimeModes) {
    if (std::abs(rate_hz_ / mode.rate_hz - 1) > kSameRateShare) continue;
    rate_hz_ = mode.rate_hz;
    time_mode_ = mode.number;
  }
  if (time_mode_ == kFullFrameNtscMode && animation.time_code && animation.time_code->drops_frames)
    time_mode_ = kDropFrameMode;
  const int last_frame = std::max(animation.frame_count - 1, 0);
  if (last_frame / rate_hz_ > kLongestTakeS)
    throw InputError("it lasts longer than the three years that FBX can count");
  stop_ticks_ = TicksAt(last_frame);
}

std::int64_t FbxTimeline::TicksAt(int frame) const { return std::llround(frame * kWrittenTicksPerSecond / rate_hz_); }

FbxRecord GlobalSettingsOf(const SceneGraph& scene, const FbxTimeline& timeline, const FbxRecord& original) {
  FbxRecord settings = ChildOf(original, "GlobalSettings");
  if (settings.children.empty())
    settings = {"GlobalSettings", {}, {FbxField("Version", 1000), FbxEntries(AxesAndUnit(scene.stage_from_file))}};
  SetEntries(
      {FbxEntry("TimeMode", kFbxEnum, timeline.time_mode()), FbxEntry("TimeSpanStart", kFbxTime, std::int64_t{0}),
       FbxEntry("TimeSpanStop", kFbxTime, timeline.stop_ticks()),
       FbxEntry("CustomFrameRate", kFbxDouble, timeline.rate_hz())},
      settings);
  return settings;
}

}  // namespace driftless

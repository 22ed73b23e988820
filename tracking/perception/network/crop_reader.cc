#include "tracking/perception/network/crop_reader.h"

#include <algorithm>

#include "tracking/simd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tracking/perception/network/crop_reader.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace driftless::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, kMaxVectorBytes / 4>;
using Integers = hn::RebindToSigned<Floats>;
using Vector = hn::Vec<Floats>;

// A gather reads four bytes, also of a plane of half the size.
constexpr float kGatherMarginPx = 8;

HWY_INLINE Vector All(float value) { return hn::Set(Floats(), value); }

HWY_INLINE Vector Between(Vector a, Vector b, Vector share_of_b) { return hn::MulAdd(hn::Sub(b, a), share_of_b, a); }

HWY_INLINE Vector Blend(const Plane& plane, Vector x, Vector y) {
  const auto left = hn::ConvertTo(Integers(), x), top = hn::ConvertTo(Integers(), y);
  const auto offsets = hn::Add(hn::Mul(top, hn::Set(Integers(), static_cast<int>(plane.stride))), left);
  const auto along = [&](const std::uint8_t* pixels) HWY_ATTR {
    const auto four = hn::GatherOffset(Integers(), reinterpret_cast<const std::int32_t*>(pixels), offsets);
    const auto byte = hn::Set(Integers(), 0xFF);
    return Between(hn::ConvertTo(Floats(), hn::And(four, byte)),
                   hn::ConvertTo(Floats(), hn::And(hn::ShiftRight<8>(four), byte)),
                   hn::Sub(x, hn::ConvertTo(Floats(), left)));
  };
  return Between(along(plane.pixels), along(plane.pixels + plane.stride), hn::Sub(y, hn::ConvertTo(Floats(), top)));
}

HWY_INLINE void ReadWithin(const CropReading& crop, Vector x, Vector y, float* rgb) {
  const auto halved = [](Vector place) HWY_ATTR { return hn::MulSub(place, All(0.5F), All(0.25F)); };
  const auto chroma = [&](int plane) HWY_ATTR {
    return hn::Mul(hn::Sub(Blend(crop.planes[plane], halved(x), halved(y)), All(128)), All(crop.chroma_unit()));
  };
  const Vector luma = hn::Mul(hn::Sub(Blend(crop.planes[0], x, y), All(crop.black_level())), All(crop.luma_unit()));
  const Vector u = chroma(1), v = chroma(2);
  const auto level = [&](Vector value)
                         HWY_ATTR { return Between(All(crop.black), All(1), hn::Clamp(value, All(0), All(1))); };
  hn::StoreInterleaved3(level(hn::MulAdd(v, All(kRedByV), luma)),
                        level(hn::MulAdd(v, All(kGreenByV), hn::MulAdd(u, All(kGreenByU), luma))),
                        level(hn::MulAdd(u, All(kBlueByU), luma)), Floats(), rgb);
}

}  // namespace

void ReadCropRows(const CropReading& given, int side, float* rgb) {
  const CropReading crop = given;  // The stores cannot alias a copy.
  const SpacedPlane planes[3] = {{crop.planes[0]}, {crop.planes[1]}, {crop.planes[2]}};
  const int lanes = static_cast<int>(hn::Lanes(Floats()));
  for (int row = 0; row < side; ++row) {
    const Float2 start = Along(crop.corner, crop.down, static_cast<float>(row));
    for (int column = 0; column < side; column += lanes, rgb += 3 * lanes) {
      const Vector x = hn::MulAdd(hn::Iota(Floats(), column), All(crop.across.x), All(start.x));
      const Vector y = hn::MulAdd(hn::Iota(Floats(), column), All(crop.across.y), All(start.y));
      const Vector to_edge = hn::Min(hn::Min(x, y), hn::Min(hn::Sub(All(crop.width), x), hn::Sub(All(crop.height), y)));
      if (hn::AllTrue(Floats(), hn::Gt(to_edge, All(kGatherMarginPx)))) {
        ReadWithin(crop, x, y, rgb);
      } else if (hn::AllTrue(Floats(), hn::Lt(to_edge, All(-kGatherMarginPx)))) {
        std::fill_n(rgb, 3 * lanes, crop.black);
      } else {
        for (int lane = 0; lane < lanes; ++lane) ReadCropPixel(crop, planes, column + lane, row, rgb + 3 * lane);
      }
    }
  }
}

}  // namespace driftless::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace driftless {

HWY_EXPORT(ReadCropRows);

void ReadCrop(const CropReading& crop, int side, float* rgb) { HWY_DYNAMIC_DISPATCH(ReadCropRows)(crop, side, rgb); }

}  // namespace driftless
#endif

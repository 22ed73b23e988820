#include "tests/cuda/route/stand_in_nvdec.h"

#include <ffnvcodec/dynlink_cuda.h>
#include <ffnvcodec/dynlink_cuviddec.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <list>
#include <map>
#include <mutex>

namespace driftless {
namespace {

constexpr int kRefused = 1;
constexpr char kSpoilt = 0x55;

struct SurfaceSet {
  CUVIDDECODECREATEINFO info;
  std::map<int, const StandInNvdec::Picture*> decoded;
  std::mutex mutex;
  std::list<std::string> mapped, spoilt;
};

SurfaceSet& SetOf(CUvideodecoder decoder) { return *static_cast<SurfaceSet*>(decoder); }

}  // namespace

StandInNvdec& TheNvdec() {
  static StandInNvdec nvdec;
  return nvdec;
}

// NOLINTBEGIN(readability-identifier-naming): the names are NVIDIA's.
extern "C" {

int cuCtxGetCurrent(void** context) {
  *context = &TheNvdec();
  return 0;
}

int cuCtxPushCurrent_v2(void* context) { return context == &TheNvdec() ? 0 : kRefused; }

int cuDeviceGetAttribute(int* alignment, int /*attribute*/, int /*device*/) {
  *alignment = 256;
  return 0;
}

// FFmpeg 6 and later copy each surface.
int cuMemAlloc_v2(char** memory, std::size_t bytes) {
  *memory = new char[bytes];
  return 0;
}

int cuMemFree_v2(const char* memory) {
  delete[] memory;
  return 0;
}

int cuMemcpy2DAsync_v2(const CUDA_MEMCPY2D* copy, void* /*stream*/) {
  for (std::size_t row = 0; row < copy->Height; ++row) {
    std::memcpy(std::bit_cast<char*>(copy->dstDevice) + row * copy->dstPitch,
                std::bit_cast<char*>(copy->srcDevice) + row * copy->srcPitch, copy->WidthInBytes);
  }
  return 0;
}

int cuvidGetDecoderCaps(CUVIDDECODECAPS* caps) {
  caps->bIsSupported = TheNvdec().takes_video && caps->eChromaFormat == cudaVideoChromaFormat_420 ? 1 : 0;
  caps->nMaxWidth = caps->nMaxHeight = 4096;
  caps->nMaxMBCount = 65536;
  return 0;
}

int cuvidCreateDecoder(CUvideodecoder* decoder, const CUVIDDECODECREATEINFO* info) {
  if (info->ulNumDecodeSurfaces > 32) return kRefused;
  *decoder = new SurfaceSet{*info};
  return 0;
}

int cuvidDestroyDecoder(CUvideodecoder decoder) {
  delete &SetOf(decoder);
  return 0;
}

int cuvidDecodePicture(CUvideodecoder decoder, const CUVIDPICPARAMS* params) {
  constexpr int kStartCodeBytes = 3;
  StandInNvdec& nvdec = TheNvdec();
  const std::string slice(params->pBitstreamData + kStartCodeBytes, params->pBitstreamData + params->nBitstreamDataLen);
  const auto picture = std::ranges::find_if(nvdec.pictures, [&](const auto& it) { return it.packet.ends_with(slice); });
  if (picture == nvdec.pictures.end() || nvdec.decoded++ == nvdec.failing_picture) return kRefused;
  SetOf(decoder).decoded[params->CurrPicIdx] = &*picture;
  return 0;
}

int cuvidMapVideoFrame64(CUvideodecoder decoder, int index, char** memory, unsigned* pitch,
                         const CUVIDPROCPARAMS* params) {
  SurfaceSet& set = SetOf(decoder);
  const std::lock_guard lock(set.mutex);
  // In another stream, the copy could run before the picture is there.
  if (params->output_stream == nullptr || set.mapped.size() == set.info.ulNumOutputSurfaces ||
      !set.decoded.contains(index))
    return kRefused;
  const std::size_t height = TheNvdec().height, row_bytes = TheNvdec().width * (set.info.bitDepthMinus8 > 0 ? 2 : 1);
  *pitch = (row_bytes / 512 + 1) * 512;
  *memory = set.mapped.emplace_back(*pitch * set.info.ulTargetHeight * 3 / 2, kSpoilt).data();
  for (std::size_t row = 0; row < height * 3 / 2; ++row) {
    const std::size_t place = row < height ? row : row - height + set.info.ulTargetHeight;
    set.decoded[index]->pixels.copy(*memory + place * *pitch, row_bytes, row * row_bytes);
  }
  return 0;
}

int cuvidUnmapVideoFrame64(CUvideodecoder decoder, const char* memory) {
  SurfaceSet& set = SetOf(decoder);
  const std::lock_guard lock(set.mutex);
  const auto surface = std::ranges::find_if(set.mapped, [&](const std::string& it) { return it.data() == memory; });
  std::ranges::fill(*surface, kSpoilt);
  set.spoilt.splice(set.spoilt.end(), set.mapped, surface);
  return 0;
}

}  // extern "C"
// NOLINTEND(readability-identifier-naming)

}  // namespace driftless

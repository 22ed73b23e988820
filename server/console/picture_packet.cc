#include "server/console/picture_packet.h"

#include "drivers/cameras/image_writer.h"
#include "server/console/json/json.h"

namespace driftless::console {
namespace {

Json MaskJson(const Mask& mask) {
  std::vector<int> runs = {0};
  for (const std::uint8_t cell : mask.cells) {
    const bool is_in_actor = runs.size() % 2 == 0;
    if ((cell != 0) != is_in_actor) runs.push_back(0);
    ++runs.back();
  }
  const Window& window = mask.window;
  return {{"left", window.left},     {"top", window.top},     {"step", window.step},
          {"columns", window.width}, {"rows", window.height}, {"runs", runs}};
}

}  // namespace

std::string PictureJpeg(const Picture& picture) {
  constexpr double kLongestSide = 1280;
  const FrameView frame = picture.frame.view();
  const ImageSize size = frame.size();
  const double scale = std::min(1.0, kLongestSide / std::max(size.width, size.height));
  const auto scaled = [&](int side) { return std::max(1, static_cast<int>(std::lround(side * scale))); };
  return EncodePreview(frame, {scaled(size.width), scaled(size.height)});
}

std::string PicturePacket(const Picture& picture) {
  Json actors = Json::array();
  for (const auto& [id, sight] : picture.sights)
    actors.push_back({{"id", id}, {"outline", SegmentsJson(sight.outline)}, {"mask", MaskJson(sight.mask)}});
  const ImageSize size = picture.frame.view().size();
  return Packet({{"size", {size.width, size.height}}, {"actors", actors}}, PictureJpeg(picture));
}

}  // namespace driftless::console

#include "processing/stage_picture.h"

#include "processing/pictures/background_file.h"

namespace driftless {

std::optional<Frame> ReadStagePicture(const std::optional<std::filesystem::path>& file, std::string_view recorded,
                                      Footage& footage) {
  if (!file && recorded.empty()) return std::nullopt;
  const PictureOpener open_recorded = [&](const VideoReaderOptions& reading) {
    return std::make_unique<VideoReader>("The background in " + footage.path().string(), recorded, reading);
  };
  Frame background =
      ReadBackground(file ? FileOpener(*file) : open_recorded, file ? file->string() : "the take's background",
                     footage.camera(), footage.format(), footage.path().string());
  footage.SetCalibratedView(background);
  return background;
}

}  // namespace driftless

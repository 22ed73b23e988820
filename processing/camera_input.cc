#include "processing/camera_input.h"

#include "processing/shared_backend.h"

namespace driftless {
namespace {

FootageSource WithBackgroundIf(bool is_needed, FootageSource source) {
  if (!is_needed) source.open_background = nullptr;
  return source;
}

}  // namespace

CameraInput::CameraInput(const ProcessOptions& options, std::size_t index, const TakeReader* take,
                         const ProgressCallback& on_progress, bool is_solved)
    : footage(WithBackgroundIf(!is_solved, SourceFor(options, index, take)), on_progress),
      perception(footage.camera(), options.shared_backend->For(options.backend).make_network(), footage.background()),
      path{footage.camera()} {
  if (const auto& name = options.videos[index].saved_camera) saved_camera.emplace(*name);
  if (is_solved) return;
  footage.Follow(perception.follower());
  footage.OfferToGpu(options.shared_backend->For(options.backend));
}

void CameraInput::Rewind() {
  perception.Rewind(path.camera);
  footage.Follow(perception.follower());
  path.moves.clear();
}

bool CameraInput::Show(const FrameView& frame, std::size_t actor_count, const std::function<bool()>& look) {
  perception.SetFrame(frame, actor_count, footage.followed());
  const CameraMove &move = perception.move(), last = path.MoveAt(frame.time);
  if (move.time != last.time || move.is_lost != last.is_lost) path.moves.push_back(move);
  const bool result = look();
  perception.EndFrame();
  return result;
}

void CameraInput::Save(const CameraPath& solved) {
  if (!saved_camera) return;
  const bool has_moved = footage.guess() && WidestTurnRad(solved) > kNoteworthyTurnRad;
  saved_camera->Write([&](std::ostream& text) { text << CalibrationText({solved.camera, !has_moved}); });
}

std::vector<Footage*> FootageOf(CameraInputs& cameras) {
  std::vector<Footage*> videos;
  for (CameraInput& camera : cameras) videos.push_back(&camera.footage);
  return videos;
}

std::vector<CameraPath> PathsOf(const CameraInputs& cameras) {
  std::vector<CameraPath> paths;
  for (const CameraInput& camera : cameras) paths.push_back(camera.path);
  return paths;
}

bool SetsOrigin(const CameraInputs& cameras) {
  return std::ranges::all_of(cameras, [](const CameraInput& it) { return it.footage.guess().has_value(); });
}

double WidestTurnRad(const CameraPath& path) {
  double widest_rad = 0;
  for (const CameraMove& move : path.moves) widest_rad = std::max(widest_rad, move.TurnRad());
  return widest_rad;
}

}  // namespace driftless

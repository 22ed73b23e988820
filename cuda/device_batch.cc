#include "cuda/device_batch.h"

#include "cuda/contract/sampling.h"
#include "cuda/mask_bits.h"
#include "cuda/validation.h"

namespace driftless {
namespace {

constexpr int kLightCount = kLightMapSide * kLightMapSide;

int CellCount(const Grid& grid) { return grid.width * grid.height; }

bool IsOnDevice(const Shot& shot) { return shot.cutout.on_device.luma.pixels != nullptr; }

}  // namespace

struct DeviceBatch::Room {
  Carver input, output, scratch, crossings;
};

// A job's offsets.
struct DeviceBatch::Places {
  std::size_t cells = 0;                           // In the scratch if the device samples them, and else in the input.
  std::size_t lights = 0, palette = 0, hints = 0;  // In the input.
  std::size_t mask = 0;                            // In the input if it is given, and else in the output.
  std::size_t result = 0;                          // In the output.
  std::size_t votes = 0, field = 0, silhouette = 0, positions = 0, projections = 0, faces = 0, outline = 0, scores = 0;
  std::size_t crossings = 0;
};

DeviceBatch::Places DeviceBatch::Carve(const FitJob& job, int search_blocks, Room& room) const {
  const Grid& grid = job.terms.grid;
  const int cells = CellCount(grid), words = WordsPerRow(grid) * grid.height;
  const bool has_lights = job.shot && job.shot->stage_rule.lights.local != nullptr;
  return {
      .cells =
          (job.shot && IsOnDevice(*job.shot) ? room.scratch : room.input).Take<std::uint8_t>(job.shot ? 3 * cells : 0),
      .lights = room.input.Take<Light>(has_lights ? kLightCount : 0),
      .palette = room.input.Take<Palette>(job.shot && job.shot->palette != nullptr ? 1 : 0),
      .hints = room.input.Take<std::int8_t>(job.shot && job.shot->hints != nullptr ? cells : 0),
      .mask = (job.shot ? room.output : room.input).Take<unsigned>(words),
      .result = room.output.Take<FitResult>(1),
      .votes = room.scratch.Take<unsigned>(words),
      .field = room.scratch.Take<float>(cells),
      .silhouette = room.scratch.Take<std::uint8_t>(cells),
      .positions = room.scratch.Take<Float3>(job.mesh->vertices.size()),
      .projections = room.scratch.Take<Float2>(job.mesh->vertices.size()),
      .faces = room.scratch.Take<std::uint8_t>(job.mesh->triangles.size()),
      .outline = room.scratch.Take<OutlinePoint>(job.mesh->edges.size()),
      .scores = room.scratch.Take<Score>(search_blocks),
      .crossings = room.crossings.Take<int>(cells)};
}

void DeviceBatch::Reserve(const Room& room) {
  outbox_.Reserve(room.input.bytes);
  inbox_.Reserve(room.output.bytes);
  scratch_.Reserve(room.scratch.bytes);
  if (input_.Reserve(room.input.bytes)) graphs_ = {};  // They hold the jobs' address.
  // The gaps in the output are read back too.
  const bool is_output_new = output_.Reserve(room.output.bytes);
  if (crossings_.Reserve(room.crossings.bytes)) stream_.ClearAsync(crossings_);
  if (is_output_new) stream_.ClearAsync(output_);
}

void DeviceBatch::PackShot(const Shot& shot, const Places& places, DeviceJob& packed) {
  packed.shot = shot;
  if (IsOnDevice(shot)) {
    packed.cells.seen = packed.sampled = scratch_.At<std::uint8_t>(places.cells);
  } else {
    SampleCutout(shot.cutout, outbox_.At<std::uint8_t>(places.cells));
    packed.cells.seen = input_.At<std::uint8_t>(places.cells);
  }
  if (const Light* lights = shot.stage_rule.lights.local) {
    std::copy_n(lights, kLightCount, outbox_.At<Light>(places.lights));
    packed.shot.stage_rule.lights.local = input_.At<Light>(places.lights);
  }
  if (shot.palette != nullptr) {
    *outbox_.At<Palette>(places.palette) = *shot.palette;
    packed.shot.palette = input_.At<Palette>(places.palette);
  }
  if (shot.hints != nullptr) {
    std::copy_n(shot.hints, shot.cutout.width * shot.cutout.height, outbox_.At<std::int8_t>(places.hints));
    packed.shot.hints = input_.At<std::int8_t>(places.hints);
  }
  if (shot.stage == nullptr) return;
  packed.cells.stage = residents_.Stage(*shot.stage, stream_) + shot.stage->StartOf(shot.cutout);
  packed.cells.stage_stride = shot.stage->width;
  packed.cells.stage_plane_bytes = shot.stage->PlaneBytes();
}

void DeviceBatch::Pack(const FitJob& job, const Places& places, DeviceJob& packed) {
  packed = {.terms = job.terms,
            .mesh = residents_.Mesh(*job.mesh, job.terms.bone_count, stream_),
            .votes = scratch_.At<unsigned>(places.votes),
            .mask = (job.shot ? output_ : input_).At<unsigned>(places.mask),
            .field = scratch_.At<float>(places.field),
            .positions = scratch_.At<Float3>(places.positions),
            .projections = scratch_.At<Float2>(places.projections),
            .faces_camera = scratch_.At<std::uint8_t>(places.faces),
            .crossings = crossings_.At<int>(places.crossings),
            .silhouette = scratch_.At<std::uint8_t>(places.silhouette),
            .outline = scratch_.At<OutlinePoint>(places.outline),
            .best_by_block = scratch_.At<Score>(places.scores),
            .result = output_.At<FitResult>(places.result)};
  if (job.shot) {
    PackShot(*job.shot, places, packed);
  } else {
    PackMask(job.terms.grid, job.mask, outbox_.At<unsigned>(places.mask));
  }
}

void DeviceBatch::Run(std::span<FitJob* const> jobs) {
  if (jobs.empty()) return;
  ValidateBatch(jobs);
  const auto count = static_cast<int>(jobs.size());
  Room room;
  room.input.Take<DeviceJob>(count);
  std::array<Places, kMaxBatch> places;
  for (int i = 0; i < count; ++i) places[i] = Carve(*jobs[i], BlocksPerJob(count, multiprocessors_), room);
  Reserve(room);
  residents_.BeginBatch();
  for (int i = 0; i < count; ++i) Pack(*jobs[i], places[i], outbox_.At<DeviceJob>()[i]);

  Graph& graph = graphs_[count];
  if (!graph)
    graph = stream_.Capture([&] { LaunchFit(input_.At<DeviceJob>(), count, multiprocessors_, stream_.Handle()); });
  stream_.UploadAsync(input_.At(), outbox_.At(), room.input.bytes);
  stream_.LaunchAsync(graph);
  stream_.DownloadAsync(inbox_.At(), output_.At(), room.output.bytes);
  stream_.Wait();

  for (int i = 0; i < count; ++i) {
    FitJob& job = *jobs[i];
    job.result = *inbox_.At<FitResult>(places[i].result);
    if (job.shot) UnpackMask(job.terms.grid, inbox_.At<unsigned>(places[i].mask), job.mask);
  }
}

template <typename T>
std::vector<T> DeviceBatch::Read(const T* device, int count) {
  std::vector<T> copy(count);
  stream_.DownloadAsync(copy.data(), device, copy.size());
  stream_.Wait();
  return copy;
}

std::vector<float> DeviceBatch::ReadDistances() { return Read(FirstJob().field, CellCount(FirstJob().terms.grid)); }

std::vector<std::uint8_t> DeviceBatch::ReadSilhouette() {
  return Read(FirstJob().silhouette, CellCount(FirstJob().terms.grid));
}

std::vector<OutlinePoint> DeviceBatch::ReadOutline() {
  return Read(FirstJob().outline, Read(input_.At<int>(offsetof(DeviceJob, point_count)), 1).front());
}

}  // namespace driftless

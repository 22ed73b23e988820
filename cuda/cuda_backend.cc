#include "cuda/cuda_backend.h"

#include <cuda_runtime.h>

#include <algorithm>
#include <utility>

#include "cuda/kernels/launches.h"
#include "cuda/resources.h"
#include "cuda/validation.h"

namespace driftless {
namespace {

constexpr int kMaxCells = kMaxGridSide * kMaxGridSide;

std::string FindDevice() {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaErrorInsufficientDriver) throw NoGpuError("the NVIDIA driver is missing or too old");
  if (status == cudaErrorNoDevice || (status == cudaSuccess && count == 0)) throw NoGpuError("there is no NVIDIA GPU");
  CheckCuda(status, "be found");
  cudaDeviceProp properties{};
  CheckCuda(cudaGetDeviceProperties(&properties, 0), "describe itself");
  return properties.name;
}

struct DeviceMesh {
  explicit DeviceMesh(const SkinnedMesh& mesh)
      : bone_count(ValidateMesh(mesh)),
        vertex_count(static_cast<int>(mesh.vertices.size())),
        triangle_count(static_cast<int>(mesh.triangles.size())),
        edge_count(static_cast<int>(mesh.edges.size())) {}

  MeshView View() const {
    return {vertices.get(),     positions.get(), cells.get(), vertex_count, triangles.get(),
            faces_camera.get(), triangle_count,  edges.get(), edge_count};
  }

  int bone_count, vertex_count, triangle_count, edge_count;
  DeviceMemory<MeshVertex> vertices = AllocateOnDevice<MeshVertex>(vertex_count);
  DeviceMemory<Float3> positions = AllocateOnDevice<Float3>(vertex_count);
  DeviceMemory<Float2> cells = AllocateOnDevice<Float2>(vertex_count);
  DeviceMemory<MeshTriangle> triangles = AllocateOnDevice<MeshTriangle>(triangle_count);
  DeviceMemory<std::uint8_t> faces_camera = AllocateOnDevice<std::uint8_t>(triangle_count);
  DeviceMemory<MeshEdge> edges = AllocateOnDevice<MeshEdge>(edge_count);
  DeviceMemory<OutlinePoint> outline = AllocateOnDevice<OutlinePoint>(edge_count);
};

// A small answer on the device, and the place where it arrives.
template <typename T>
struct Result {
  DeviceMemory<T> device = AllocateOnDevice<T>(1);
  PinnedMemory<T> host = AllocatePinned<T>(1);
};

class CudaBackend final : public ChamferBackend {
 public:
  // Works through an empty scene. That defines every buffer, and a GPU that cannot run the kernels fails here.
  CudaBackend() {
    const std::uint8_t mask[1] = {};
    SetMask({.width = 1, .height = 1}, mask);
    Render({});
    Search({});
    Accumulate({});
  }

  std::string Name() const override { return "CUDA (" + device_name_ + ")"; }

  void SetMesh(const SkinnedMesh& mesh) override {
    DeviceMesh uploaded(mesh);
    stream_.UploadAsync(uploaded.vertices.get(), mesh.vertices.data(), mesh.vertices.size());
    stream_.UploadAsync(uploaded.triangles.get(), mesh.triangles.data(), mesh.triangles.size());
    stream_.UploadAsync(uploaded.edges.get(), mesh.edges.data(), mesh.edges.size());
    CheckCuda(cudaMemsetAsync(outline_count_.device.get(), 0, sizeof(int), stream_.Handle()), "clear its memory");
    Wait();
    mesh_ = std::move(uploaded);
  }

  void SetMask(const Grid& grid, std::span<const std::uint8_t> mask) override {
    ValidateMask(grid, mask.size());
    if (staged_mask_in_use_) Wait();  // Only if nothing has been asked about the previous mask.
    grid_ = grid;
    std::copy_n(mask.begin(), CellCount(), staged_mask_.get());
    staged_mask_in_use_ = true;
    stream_.UploadAsync(mask_.get(), staged_mask_.get(), CellCount());
    LaunchDistances(grid_, mask_.get(), field_.get(), stream_.Handle());
  }

  void SetCovers(const Covers& covers) override {
    ValidateCovers(covers);
    covers_ = covers;
  }

  void Render(std::span<const Affine> camera_from_rest) override {
    ValidatePose(camera_from_rest.size(), mesh_.bone_count);
    Bones bones;
    std::ranges::copy(camera_from_rest, bones.camera_from_rest);
    LaunchRender(grid_, mesh_.View(), bones, covers_, crossings_.get(), silhouette_.get(), Outline(), stream_.Handle());
    rendered_cells_ = CellCount();
  }

  SearchResult Search(const Lattice& lattice) override {
    ValidateLattice(lattice);
    LaunchSearch(grid_, field_.get(), Outline(), lattice, best_by_block_.get(), best_.device.get(), stream_.Handle());
    return Fetch(best_);
  }

  OutlineSums Accumulate(const PartOffsets& offsets) override {
    LaunchSums(grid_, field_.get(), Outline(), offsets, sums_.device.get(), stream_.Handle());
    return Fetch(sums_);
  }

  std::vector<float> ReadDistances() override { return Read(field_, CellCount()); }
  std::vector<std::uint8_t> ReadSilhouette() override { return Read(silhouette_, rendered_cells_); }
  std::vector<OutlinePoint> ReadOutline() override { return Read(mesh_.outline, Fetch(outline_count_)); }

 private:
  int CellCount() const { return grid_.width * grid_.height; }
  OutlineView Outline() const { return {mesh_.outline.get(), outline_count_.device.get()}; }

  void Wait() {
    stream_.Wait();
    staged_mask_in_use_ = false;
  }

  template <typename T>
  T Fetch(const Result<T>& result) {
    stream_.DownloadAsync(result.host.get(), result.device.get(), 1);
    Wait();
    return *result.host;
  }

  template <typename T>
  std::vector<T> Read(const DeviceMemory<T>& memory, int count) {
    std::vector<T> copy(count);
    stream_.DownloadAsync(copy.data(), memory.get(), copy.size());
    Wait();
    return copy;
  }

  std::string device_name_ = FindDevice();  // First, so that a missing GPU is reported as such.
  Grid grid_;
  Covers covers_;
  int rendered_cells_ = 0;
  bool staged_mask_in_use_ = false;
  PinnedMemory<std::uint8_t> staged_mask_ = AllocatePinned<std::uint8_t>(kMaxCells);
  DeviceMemory<std::uint8_t> mask_ = AllocateOnDevice<std::uint8_t>(kMaxCells);
  DeviceMemory<float> field_ = AllocateOnDevice<float>(kMaxCells);
  DeviceMemory<int> crossings_ = AllocateOnDevice<int>(kMaxCells);
  DeviceMemory<std::uint8_t> silhouette_ = AllocateOnDevice<std::uint8_t>(kMaxCells);
  DeviceMemory<Score> best_by_block_ = AllocateOnDevice<Score>(kMaxSearchBlocks);
  DeviceMesh mesh_{SkinnedMesh{}};
  Result<int> outline_count_;
  Result<SearchResult> best_;
  Result<OutlineSums> sums_;
  Stream stream_;  // Last, so that its work ends before the memory is freed.
};

}  // namespace

std::unique_ptr<ChamferBackend> MakeCudaBackend() { return std::make_unique<CudaBackend>(); }

}  // namespace driftless

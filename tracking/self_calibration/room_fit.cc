#include "tracking/self_calibration/room_fit.h"

#include <ceres/ceres.h>
#include <ceres/normal_prior.h>

#include <Eigen/SparseCholesky>
#include <map>
#include <random>

#include "base/numeric.h"
#include "tracking/self_calibration/room_terms.h"

namespace driftless {
namespace {

using Eigen::Matrix3d;
using Eigen::Vector2d;
using Eigen::Vector3d;
using Lens = Eigen::Vector<double, LensAt::kSize>;
using PoseBlock = Eigen::Vector<double, 6>;

constexpr double kUsualBarrel = 0.02, kBarrelSigma = 0.06, kCentreShare = 0.007, kReadoutSigmaS = 0.02;
constexpr double kEndSigmaPx = 0.4;     // At 1280 pixels across.
constexpr double kBuildersRad = 0.004;  // By which walls and furniture miss their axes.
constexpr double kEdgeOutlierSigmas = 4;
constexpr double kLeastAlignedShare = 0.3;  // By length.
constexpr int kFewestAligned = 6;           // Along each of two axes.
constexpr int kTrials = 400;
constexpr double kWideBarrel = 0.14, kPriceOfZoom = 0.004, kClearLead = 1.1;

constexpr double kLandmarkSigmaPx = 0.4, kSwayM = 0.05, kUsualNearness = 0.2, kNearnessSigma = 0.1;
constexpr std::size_t kMostSightTerms = 4000;
constexpr double kLeastTurnRad = 0.01;  // A smaller one is right with any lens.
// A smaller one may be a stabiliser's shift, which looks like the turn of an endless lens.
constexpr double kLeastPanRad = 0.15;
// Edges and sights err together, as they share the lens's and the room's faults.
constexpr double kOverconfidence = 2;

template <int Size>
void AddPrior(ceres::Problem& problem, Eigen::Vector<double, Size>& block, const Eigen::Vector<double, Size>& mean,
              const Eigen::Vector<double, Size>& sigmas) {
  problem.AddResidualBlock(new ceres::NormalPrior(sigmas.cwiseInverse().asDiagonal(), mean), nullptr, block.data());
}

class Room {
 public:
  Room(std::span<const Glimpse> glimpses, const LensGuess& guess) : glimpses_(glimpses), guess_(guess) {
    for (std::size_t index = 0; index < glimpses.size(); ++index) {
      const Glimpse& glimpse = glimpses[index];
      if (index == 0 || !glimpse.sights.empty()) {
        const Rigid3d& pose = glimpse.move.moved_from_calibrated;
        poses_.emplace_back() << AxisRadOf(pose.rotation), 0, 0, 0;
      }
      pose_of_.push_back(poses_.size() - 1);
      has_turned_ |= (poses_.back() - poses_.front()).norm() > kLeastTurnRad;
      has_panned_ |= (poses_.back() - poses_.front()).norm() > kLeastPanRad;
      for (const Edge& edge : glimpse.edges) {
        const double length_px = (edge[1] - edge[0]).norm() * 1280 / LongerSide();
        const double sigma_rad = std::hypot(2 * kEndSigmaPx / length_px, kBuildersRad);
        edges_.push_back(
            {{{PointOf(edge[0]), PointOf(edge[1])}, Vector3d::Zero(), sigma_rad}, poses_.size() - 1, length_px});
      }
      views_with_edges_ += glimpse.edges.empty() ? 0 : 1;
    }
  }

  RoomFit Fit(bool with_edges) {
    Solve();
    if (with_edges && std::ssize(edges_) > 2 * kFewestAligned) {
      SearchAxes();
      for (const double widening : {3.0, 2.0, 1.0, 1.0}) {
        Assign(widening);
        Solve(widening);
      }
      if (!AreAligned()) return Room(glimpses_, guess_).Fit(false);
    }
    RoomFit fit{guess_.camera};
    fit.lens.cx += lens_[LensAt::kCentre] * fit.lens.fx;
    fit.lens.cy += lens_[LensAt::kCentre + 1] * fit.lens.fy;
    fit.lens = fit.lens.Changed(CameraChange::Unit(CameraAt::kZoom) * lens_[LensAt::kZoom]);
    if (guess_.zoom_sigma > 0) fit.lens.distortion[5] = lens_[LensAt::kBarrel];
    if (axes_) fit.axes = RotationBy(room_turn_) * *axes_;
    fit.covariance = Covariance();
    for (std::size_t index = 0; index < glimpses_.size(); ++index) {
      fit.moves.push_back({glimpses_[index].move.time, {RotationBy(poses_[pose_of_[index]].head<3>())}});
    }
    return fit;
  }

 private:
  struct SeenEdge {
    EdgeTerm term;
    std::size_t pose;
    double length_px;
    std::optional<int> axis;
  };

  double LongerSide() const { return std::max(guess_.camera.size.width, guess_.camera.size.height); }
  Vector2d PointOf(const Vector2d& pixel) const { return guess_.camera.Unproject(pixel).head<2>(); }

  // Two edges give an axis, and a third the others. Returns the best axes, and the length of the edges along them.
  std::pair<Matrix3d, double> DrawAxes(const Lens& lens) const {
    std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): results must repeat.
    std::vector<double> odds;
    std::vector<Vector3d> normals, middles;
    for (const SeenEdge& edge : edges_) {
      const Eigen::Quaterniond back = RotationBy(-poses_[edge.pose].head<3>());
      const Vector3d from = back * RayThrough(lens.data(), edge.term.ends[0]),
                     to = back * RayThrough(lens.data(), edge.term.ends[1]);
      normals.push_back(from.cross(to).normalized());
      middles.push_back((from + to).normalized());
      odds.push_back(edge.length_px * edge.length_px);
    }
    std::discrete_distribution<std::size_t> pick(odds.begin(), odds.end());
    std::pair<Matrix3d, double> best(Matrix3d::Identity(), 0);
    for (int trial = 0; trial < kTrials; ++trial) {
      const std::array picked = {pick(random), pick(random), pick(random)};
      Matrix3d axes;
      axes.col(0) = normals[picked[0]].cross(normals[picked[1]]).normalized();
      axes.col(1) = axes.col(0).cross(normals[picked[2]]).normalized();
      axes.col(2) = axes.col(0).cross(axes.col(1));
      if (!(axes.determinant() > 0.9)) continue;
      double score = 0;
      for (std::size_t index = 0; index < edges_.size(); ++index) {
        const Eigen::Array3d sines_squared = (axes.transpose() * normals[index]).array().square() /
                                             (1.0001 - (axes.transpose() * middles[index]).array().square());
        score +=
            edges_[index].length_px / (1 + sines_squared.minCoeff() / std::pow(2 * edges_[index].term.sigma_rad, 2));
      }
      if (score > best.second) best = {axes, score};
    }
    return best;
  }

  // At several lenses, unless the lens is known or a pan has shown it.
  void SearchAxes() {
    const int reach = guess_.zoom_sigma > 0 && !has_panned_ ? 4 : 0;
    const Lens before = lens_;
    std::vector<double> scores;
    for (int step = -reach; step <= reach; ++step) {
      scores.push_back(0);
      for (const double barrel :
           reach > 0 ? std::vector{kUsualBarrel, kWideBarrel} : std::vector{before[LensAt::kBarrel]}) {
        Lens lens = before;
        lens[LensAt::kZoom] += guess_.zoom_sigma * step / 2;
        lens[LensAt::kBarrel] = barrel;
        const auto [axes, length_px] = DrawAxes(lens);
        const double score = length_px * (1 - kPriceOfZoom * step * step);
        if (score > std::ranges::max(scores)) {
          axes_ = axes;
          lens_ = lens;
        }
        scores.back() = std::max(scores.back(), score);
      }
    }
    // Edges that are upright or face the camera fit any lens, and the few others may not be square to them.
    is_zoom_vague_ = reach > 0 && std::ranges::max(scores) < kClearLead * Median(scores);
  }

  void Assign(double widening) {
    for (SeenEdge& edge : edges_) {
      Eigen::Array3d misses = Eigen::Array3d::Constant(HUGE_VAL);
      for (int axis = 0; axes_ && axis < 3; ++axis) {
        edge.term.axis = axes_->col(axis);
        edge.term(lens_.data(), poses_[edge.pose].data(), room_turn_.data(), &misses[axis]);
      }
      int nearest = 0;
      edge.axis =
          misses.abs().minCoeff(&nearest) < widening * kEdgeOutlierSigmas ? std::optional(nearest) : std::nullopt;
      if (edge.axis) edge.term.axis = axes_->col(nearest);
    }
  }

  bool AreAligned() const {
    Eigen::Array3i counts = Eigen::Array3i::Zero();
    double aligned_px = 0, all_px = 0;
    for (const SeenEdge& edge : edges_) {
      all_px += edge.length_px;
      if (!edge.axis) continue;
      aligned_px += edge.length_px;
      ++counts[*edge.axis];
    }
    return aligned_px > kLeastAlignedShare * all_px && (counts >= kFewestAligned).count() >= 2;
  }

  void AddSights() {
    std::map<int, int> counts;
    std::size_t total = 0;
    for (const Glimpse& glimpse : glimpses_) {
      for (const LandmarkSight& sight : glimpse.sights) ++counts[sight.id];
      total += glimpse.sights.size();
    }
    const int stride = static_cast<int>(total / kMostSightTerms) + 1;
    const Camera& camera = guess_.camera;
    Lens& lens = has_panned_ ? lens_ : held_lens_ = lens_;
    problem_.AddParameterBlock(lens.data(), LensAt::kSize);
    if (!has_panned_) problem_.SetParameterBlockConstant(lens.data());
    for (std::size_t index = 0; index < glimpses_.size(); ++index) {
      PoseBlock& pose = poses_[pose_of_[index]];
      for (const LandmarkSight& sight : glimpses_[index].sights) {
        if (counts[sight.id] < 3 || sight.id % stride != 0) continue;
        const auto [entry, is_new] = landmarks_.try_emplace(sight.id);
        auto& [axes, unknowns] = entry->second;
        if (is_new) {
          const Vector3d ray = RotationBy(-pose.head<3>()) * PointOf(sight.pixel).homogeneous().normalized();
          axes << ray.unitOrthogonal(), ray.cross(ray.unitOrthogonal()), ray;
          unknowns << 0, 0, kUsualNearness;
        }
        if (!problem_.HasParameterBlock(unknowns.data()))
          AddPrior<3>(problem_, unknowns, {0, 0, kUsualNearness}, {1, 1, kNearnessSigma});
        const Eigen::Matrix2d whitening = (sight.sharpness + 1e-4 * Eigen::Matrix2d::Identity()).llt().matrixU();
        auto* term = new SightTerm{axes, PointOf(sight.pixel),
                                   sight.pixels_per_s / camera.fx * (sight.pixel.y() - camera.cy) / camera.size.height,
                                   whitening * camera.fx / kLandmarkSigmaPx};
        problem_.AddResidualBlock(new ceres::AutoDiffCostFunction<SightTerm, 2, LensAt::kSize, 6, 3>(term),
                                  new ceres::CauchyLoss(1.5), lens.data(), pose.data(), unknowns.data());
      }
    }
  }

  void Solve(double widening = 1) {
    problem_ = ceres::Problem();
    const double free = guess_.zoom_sigma > 0 ? 1 : 0, centre_sigma = kCentreShare * LongerSide() / guess_.camera.fx;
    Lens sigmas;
    sigmas << guess_.zoom_sigma, free * kBarrelSigma, free * centre_sigma, free * centre_sigma, kReadoutSigmaS;
    AddPrior<LensAt::kSize>(problem_, lens_, free * kUsualBarrel * Lens::Unit(LensAt::kBarrel), sigmas.cwiseMax(1e-4));
    AddPrior<3>(problem_, room_turn_, Vector3d::Zero(), Vector3d::Ones());
    for (PoseBlock& pose : poses_) {
      AddPrior<6>(problem_, pose, {pose[0], pose[1], pose[2], 0, 0, 0}, {1, 1, 1, kSwayM, kSwayM, kSwayM});
      if (!has_turned_ || &pose == &poses_.front()) problem_.SetParameterBlockConstant(pose.data());
    }
    if (has_turned_) AddSights();
    for (const SeenEdge& edge : edges_) {
      if (!edge.axis) continue;
      // Views overlap, and show the same edges again.
      auto* loss = new ceres::ScaledLoss(new ceres::CauchyLoss(widening), 1 / std::sqrt(views_with_edges_),
                                         ceres::TAKE_OWNERSHIP);
      problem_.AddResidualBlock(
          new ceres::AutoDiffCostFunction<EdgeTerm, 1, LensAt::kSize, 6, 3>(new EdgeTerm(edge.term)), loss,
          lens_.data(), poses_[edge.pose].data(), room_turn_.data());
    }
    ceres::Solver::Options options;
    options.linear_solver_type = has_turned_ ? ceres::DENSE_SCHUR : ceres::DENSE_QR;
    options.max_num_iterations = 25;
    options.function_tolerance = 1e-4;
    options.logging_type = ceres::SILENT;
    ceres::Solver::Summary summary;
    ceres::Solve(options, &problem_, &summary);
  }

  // Ceres's own would order the blocks by their addresses, and so round otherwise in every run.
  Eigen::Matrix<double, 5, 5> Covariance() {
    ceres::Problem::EvaluateOptions options;
    options.parameter_blocks = {room_turn_.data(), lens_.data()};
    for (std::size_t index = 1; has_turned_ && index < poses_.size(); ++index)
      options.parameter_blocks.push_back(poses_[index].data());
    for (auto& [id, landmark] : landmarks_) options.parameter_blocks.push_back(landmark.second.data());
    ceres::CRSMatrix rows;
    Eigen::Matrix<double, 5, 5> all = Eigen::Matrix<double, 5, 5>::Identity();
    if (problem_.Evaluate(options, nullptr, nullptr, nullptr, &rows)) {
      const Eigen::SparseMatrix<double> jacobian = Eigen::Map<Eigen::SparseMatrix<double, Eigen::RowMajor>>(
          rows.num_rows, rows.num_cols, std::ssize(rows.values), rows.rows.data(), rows.cols.data(),
          rows.values.data());
      const Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>> normal(jacobian.transpose() * jacobian);
      all = normal.solve(Eigen::MatrixXd::Identity(rows.num_cols, 5)).eval().topRows<5>();
    }
    // No evidence can leave more doubt than there was before it.
    Eigen::Vector<double, 5> factors = Eigen::Vector<double, 5>::Constant(kOverconfidence);
    factors[3] =
        std::min(is_zoom_vague_ ? HUGE_VAL : kOverconfidence, std::max(guess_.zoom_sigma, 1e-4) / std::sqrt(all(3, 3)));
    factors[4] = -std::min(kOverconfidence, kBarrelSigma / std::sqrt(all(4, 4)));
    return factors.asDiagonal() * all * factors.asDiagonal();
  }

  std::span<const Glimpse> glimpses_;
  const LensGuess& guess_;
  std::vector<std::size_t> pose_of_;  // For each glimpse.
  std::vector<SeenEdge> edges_;
  int views_with_edges_ = 0;
  bool has_turned_ = false, has_panned_ = false, is_zoom_vague_ = false;
  std::optional<Matrix3d> axes_;

  Lens lens_ = Lens::Zero(), held_lens_;
  Vector3d room_turn_ = Vector3d::Zero();
  std::vector<PoseBlock> poses_;
  std::map<int, std::pair<Matrix3d, Vector3d>> landmarks_;
  ceres::Problem problem_;
};

}  // namespace

RoomFit FitRoom(std::span<const Glimpse> glimpses, const LensGuess& guess, bool with_edges) {
  return Room(glimpses, guess).Fit(with_edges);
}

}  // namespace driftless

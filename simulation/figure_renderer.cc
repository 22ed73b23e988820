#include "simulation/figure_renderer.h"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>
#include <vector>

namespace driftless::simulation {
namespace {

using Eigen::Vector3d;
using Eigen::Vector3f;

constexpr double kShadowBlurM = 0.03;
constexpr float kShadowStrength = 0.28F;
constexpr float kEdgeWidthPx = 1.3F;

// What the parts drawn so far put in a pixel.
struct Fragment {
  Color color = Color::Zero();
  float coverage = 0;
  float depth = INFINITY;

  void Add(const Fragment& other) {
    const Fragment& near = other.depth < depth ? other : *this;
    const Fragment& far = other.depth < depth ? *this : other;
    const float total = std::max(coverage, other.coverage);
    const float near_share = near.coverage / total;
    *this = {near_share * near.color + (1 - near_share) * far.color, total, near_share > 0.5F ? near.depth : far.depth};
  }
};

// A posed body part, in the unstretched space where it is the hull of two spheres and the eye is the origin.
class PartInView {
 public:
  PartInView(const BodyPart& part, const Rigid3d& stage_from_joint, const Studio& studio) : color_(part.color) {
    const Rigid3d joint_from_camera = (studio.camera.camera_from_stage * stage_from_joint).Inverse();
    const Eigen::DiagonalMatrix<double, 3> unstretch(part.stretch.cwiseInverse());
    part_from_camera_ = (unstretch * joint_from_camera.rotation.toRotationMatrix()).cast<float>();
    start_ = (unstretch * (part.start - joint_from_camera.translation)).cast<float>();
    axis_ = (unstretch * (part.end - part.start)).cast<float>();
    unstretch_ = unstretch.diagonal().cast<float>();
    to_light_ = (stage_from_joint.rotation.conjugate() * studio.to_light).cast<float>();
    radius_ = static_cast<float>(part.start_radius);
    taper_ = static_cast<float>(part.end_radius - part.start_radius);
    edge_width_ = kEdgeWidthPx * start_.norm() / static_cast<float>(studio.camera.fx);
  }

  // Seen along the ray, the part is the hull of two discs; the distance to that outline gives the coverage.
  Fragment Trace(const cv::Vec2f& ray_in_camera) const {
    const Vector3f unnormalised = part_from_camera_ * Vector3f(ray_in_camera[0], ray_in_camera[1], 1);
    const float depth_per_length = 1 / unnormalised.norm();
    const Vector3f ray = depth_per_length * unnormalised;
    const Vector3f start = start_ - start_.dot(ray) * ray, axis = axis_ - axis_.dot(ray) * ray;

    float along = taper_ > 0 ? 1 : 0;
    if (const float length2 = axis.squaredNorm(); length2 > taper_ * taper_ + 1e-10F) {
      const float nearest = -start.dot(axis) / length2;
      const float miss = (start + nearest * axis).norm();
      along = std::clamp(nearest + miss * taper_ / std::sqrt(length2 * (length2 - taper_ * taper_)), 0.0F, 1.0F);
    }
    const Vector3f to_centre = start + along * axis;
    const float radius = radius_ + along * taper_;
    const float coverage = std::min(0.5F + (radius - to_centre.norm()) / edge_width_, 1.0F);
    if (coverage <= 0) return {};

    const float bulge = std::sqrt(std::max(radius * radius - to_centre.squaredNorm(), 0.0F));
    const Vector3f normal = -(to_centre + bulge * ray).cwiseProduct(unstretch_).normalized();
    const float light = 0.8F + 0.3F * normal.dot(to_light_);
    return {light * color_, coverage, ((start_ + along * axis_).dot(ray) - bulge) * depth_per_length};
  }

 private:
  Color color_;
  Eigen::Matrix3f part_from_camera_;
  Vector3f start_, axis_, unstretch_, to_light_;
  float radius_, taper_, edge_width_;
};

cv::Point ToPixel(const Camera& camera, const Vector3d& point_on_stage) {
  const Eigen::Vector2d pixel = camera.Project(camera.camera_from_stage * point_on_stage);
  return {cvRound(pixel.x()), cvRound(pixel.y())};
}

cv::Rect Grown(const cv::Rect& box, int margin) {
  return box - cv::Point(margin, margin) + cv::Size(2 * margin, 2 * margin);
}

struct Footprint {
  cv::Rect box;                   // Holds the part.
  std::vector<cv::Point> shadow;  // Convex.
};

Footprint FootprintOf(const BodyPart& part, const Rigid3d& stage_from_joint, const Studio& studio) {
  const Camera& camera = studio.camera;
  Footprint footprint;
  std::vector<cv::Point> rim;
  for (const auto& [centre_in_joint, radius] :
       {std::pair(part.start, part.start_radius), {part.end, part.end_radius}}) {
    const Vector3d centre = stage_from_joint * centre_in_joint;
    const double radius_px = camera.fx * radius * part.stretch.maxCoeff() / (camera.camera_from_stage * centre).z();
    // Spheres look wider away from the middle of the picture.
    footprint.box |= Grown({ToPixel(camera, centre), cv::Size(1, 1)}, cvCeil(1.25 * radius_px) + 2);
    const Vector3d on_floor = centre - centre.y() / studio.to_light.y() * studio.to_light;
    for (int degrees = 0; degrees < 360; degrees += 45) {
      rim.push_back(ToPixel(camera, on_floor + HeadingRotation(degrees * kDegree) * Vector3d(radius, 0, 0)));
    }
  }
  cv::convexHull(rim, footprint.shadow);
  return footprint;
}

void CastShadow(std::span<const Footprint> footprints, int blur_px, Patch& patch) {
  cv::Mat1b shadow(patch.area.size(), 0);
  for (const Footprint& footprint : footprints) {
    cv::fillPoly(shadow, std::vector<std::vector<cv::Point>>{footprint.shadow}, 255, cv::LINE_8, 0, -patch.area.tl());
  }
  for (int pass = 0; pass < 2; ++pass) cv::blur(shadow, shadow, {2 * blur_px + 1, 2 * blur_px + 1});
  for (int y = 0; y < shadow.rows; ++y) {
    for (int x = 0; x < shadow.cols; ++x) {
      if (shadow(y, x) != 0) patch.rgb(y, x) *= 1 - kShadowStrength / 255 * static_cast<float>(shadow(y, x));
    }
  }
}

}  // namespace

Patch RenderFigure(const Studio& studio, std::span<const BodyPart> figure, const StagePose& pose) {
  const int blur_px = cvCeil(kShadowBlurM * studio.camera.fx / studio.camera.PositionOnStage().norm());
  const cv::Rect picture({}, studio.backdrop.size());
  std::vector<Footprint> footprints;
  cv::Rect body_area, area;
  for (const BodyPart& part : figure) {
    const Footprint& footprint = footprints.emplace_back(FootprintOf(part, pose[part.joint], studio));
    body_area |= footprint.box & picture;
    area |= Grown(cv::boundingRect(footprint.shadow), 2 * blur_px + 1);
  }
  area |= body_area;
  area = cv::Rect(cv::Point(area.x & ~1, area.y & ~1), cv::Point((area.br().x + 1) & ~1, (area.br().y + 1) & ~1));
  Patch patch{area & picture, studio.backdrop(area & picture).clone()};
  CastShadow(footprints, blur_px, patch);

  std::vector<Fragment> fragments(body_area.area());
  const auto fragment_at = [&](int x, int y) -> Fragment& {
    return fragments[(y - body_area.y) * body_area.width + x - body_area.x];
  };
  for (std::size_t i = 0; i < figure.size(); ++i) {
    const PartInView part(figure[i], pose[figure[i].joint], studio);
    const cv::Rect box = footprints[i].box & picture;
    for (int y = box.y; y < box.br().y; ++y) {
      for (int x = box.x; x < box.br().x; ++x) {
        if (const Fragment hit = part.Trace(studio.rays(y, x)); hit.coverage > 0) fragment_at(x, y).Add(hit);
      }
    }
  }
  for (int y = body_area.y; y < body_area.br().y; ++y) {
    for (int x = body_area.x; x < body_area.br().x; ++x) {
      const Fragment& fragment = fragment_at(x, y);
      if (fragment.coverage == 0) continue;
      cv::Vec3b& pixel = patch.rgb(y - patch.area.y, x - patch.area.x);
      pixel = cv::Vec3f(pixel) * (1 - fragment.coverage) + cv::Vec3f(fragment.color.data()) * fragment.coverage;
    }
  }
  return patch;
}

}  // namespace driftless::simulation

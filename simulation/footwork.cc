#include "simulation/footwork.h"

#include <cmath>

namespace driftless::simulation {
namespace {

constexpr double kGravity = 9.81;

class Choreographer {
 public:
  Choreographer(double scale, std::uint32_t seed) : scale_(scale), random_(seed, Stream::kFootwork), path_(random_) {
    Stand();
  }

  Footwork Plan(SimulatedMotion motion, double duration_s) {
    const bool all = motion == SimulatedMotion::kAll;
    while (time_s_ < duration_s) {
      if (all || motion == SimulatedMotion::kWalk) Walk(all ? random_.Integer(5, 6) : random_.Integer(10, 18));
      if (all || motion == SimulatedMotion::kJump) Jump();
      if (all || motion == SimulatedMotion::kSlide) Slide(all ? random_.Integer(4, 5) : random_.Integer(6, 10));
      if (all) Jump();
    }
    return plan_;
  }

 private:
  Place FootPlace(const Side& side, double distance_m) {
    constexpr double kToeOut = 0.1;
    return Shifted(path_.At(distance_m), side.sign * 0.095 * scale_) + Place(0, 0, side.sign * kToeOut);
  }

  // Brings every curve to rest, here and now.
  void Stand() {
    plan_.hips.AddRest(time_s_, Shifted(path_.At(distance_m_), 0, 0.02));
    for (Curve<double>* curve : {&plan_.rise_m, &plan_.lean, &plan_.arm_swing}) curve->AddRest(time_s_, 0);
    for (const Side& side : {kLeft, kRight}) {
      FootCurves& foot = plan_.feet[side.index];
      foot.place.AddRest(time_s_, FootPlace(side, distance_m_));
      foot.lift_m.AddRest(time_s_, 0);
      foot.pitch.AddRest(time_s_, 0);
    }
  }

  // `vigour` is 1 in full stride, and less when starting or stopping.
  void SwingFoot(const Side& side, double lift_s, double land_s, double to_distance_m, double vigour) {
    FootCurves& foot = plan_.feet[side.index];
    foot.place.Hold(lift_s + 0.01);
    foot.place.AddRest(land_s - 0.02, FootPlace(side, to_distance_m));
    foot.lift_m.Hold(lift_s);
    foot.lift_m.AddRest(std::lerp(lift_s, land_s, 0.28), random_.Uniform(0.055, 0.075));
    foot.lift_m.AddRest(std::lerp(lift_s, land_s, 0.72), 0.045);
    foot.lift_m.AddRest(land_s, 0);
    foot.pitch.Hold(lift_s - 0.24);
    foot.pitch.AddRest(lift_s + 0.05, 0.8 * vigour);
    foot.pitch.AddRest(land_s - 0.02, -0.25 * vigour);
    foot.pitch.AddRest(land_s + 0.1, 0);
  }

  void Walk(int step_count) {
    constexpr double kDoubleSupportS = 0.11;
    const double pace_s = random_.Uniform(0.52, 0.62);
    Side side = random_.Chance(0.5) ? kLeft : kRight;
    time_s_ += 0.25;
    for (int step = 0; step < step_count; ++step) {
      const bool first = step == 0, last = step == step_count - 1;
      const double length_m = last ? 0 : scale_ * random_.Uniform(0.5, 0.62) * (first ? 0.8 : 1);
      const double duration_s = pace_s * random_.Uniform(0.93, 1.07);
      SwingFoot(side, time_s_, time_s_ + duration_s - kDoubleSupportS, distance_m_ + length_m, first || last ? 0.5 : 1);
      if (!last) {
        // The hips pass midway between the feet while both are down, swaying towards the one that has just landed.
        const double passing_s = time_s_ + duration_s - kDoubleSupportS / 2;
        const double midway_m = distance_m_ + length_m / 2 + 0.03;
        const Place place = path_.At(midway_m);
        const Place sway = Shifted(place, side.sign * 0.13) - place;
        plan_.hips.Add(passing_s, place, path_.Slope(midway_m) * 1.08 * length_m / duration_s + sway);
        plan_.rise_m.AddRest(time_s_ + 0.4 * duration_s, 0);
        plan_.rise_m.AddRest(passing_s, -0.03 * scale_);
        plan_.lean.AddRest(passing_s, 0.06);
      }
      distance_m_ += length_m;
      time_s_ += duration_s;
      side = side.sign > 0 ? kRight : kLeft;
    }
    time_s_ += 0.05;
    Stand();
  }

  void Jump() {
    const double length_m = scale_ * random_.Uniform(0.65, 1.0);
    const double flight_s = random_.Uniform(0.36, 0.48);
    const double crouch_m = scale_ * random_.Uniform(0.18, 0.26);
    const double crouched_s = time_s_ + random_.Uniform(0.4, 0.6);
    const double takeoff_s = crouched_s + 0.24, landing_s = takeoff_s + flight_s, absorbed_s = landing_s + 0.2;

    // A cubic with a parabola's end slopes is that parabola, so the flight is exactly ballistic.
    constexpr double kTakeoffRiseM = 0.01, kLandingRiseM = -0.04;
    const double up_speed = kGravity * flight_s / 2 + (kLandingRiseM - kTakeoffRiseM) / flight_s;
    const double down_speed = kGravity * flight_s - up_speed;
    plan_.rise_m.AddRest(crouched_s, -crouch_m);
    plan_.rise_m.Add(takeoff_s, kTakeoffRiseM, up_speed);
    plan_.rise_m.Add(landing_s, kLandingRiseM, -down_speed);
    plan_.rise_m.AddRest(absorbed_s, -crouch_m);

    const Place start = path_.At(distance_m_), travel = path_.At(distance_m_ + length_m) - start;
    const Place velocity = 0.6 * travel / flight_s;
    plan_.hips.AddRest(crouched_s, Shifted(start, 0, -0.05));
    plan_.hips.Add(takeoff_s, start + 0.2 * travel, velocity);
    plan_.hips.Add(landing_s, start + 0.8 * travel, velocity);
    plan_.hips.Add(absorbed_s, start + 0.93 * travel, 0.15 * velocity);

    plan_.lean.AddRest(crouched_s, random_.Uniform(0.55, 0.8));
    plan_.lean.AddRest(takeoff_s + flight_s / 2, 0.15);
    plan_.lean.AddRest(absorbed_s, random_.Uniform(0.4, 0.6));
    plan_.arm_swing.AddRest(crouched_s, -0.7);
    plan_.arm_swing.AddRest(takeoff_s + 0.1, random_.Uniform(0.8, 1.3));
    plan_.arm_swing.AddRest(absorbed_s, 0.6);

    distance_m_ += length_m;
    for (const Side& side : {kLeft, kRight}) {
      FootCurves& foot = plan_.feet[side.index];
      foot.place.Hold(takeoff_s);
      foot.place.AddRest(landing_s, FootPlace(side, distance_m_));
      // Faster than the hips, which tucks the legs.
      foot.lift_m.Hold(takeoff_s);
      foot.lift_m.Add(takeoff_s, 0, 1.3 * up_speed);
      foot.lift_m.Add(landing_s, 0, -1.1 * down_speed);
      foot.lift_m.AddRest(landing_s, 0);
      foot.pitch.Hold(takeoff_s - 0.13);
      foot.pitch.AddRest(takeoff_s + 0.03, 0.7);
      foot.pitch.AddRest(landing_s + 0.08, 0);
    }
    time_s_ = absorbed_s + random_.Uniform(0.4, 0.55);
    Stand();
  }

  // Like a skater who never lifts a foot: the feet scissor and spread while both glide on.
  void Slide(int stroke_count) {
    const double speed = random_.Uniform(0.8, 1.2);
    for (int stroke = 0; stroke < stroke_count; ++stroke) {
      const double duration_s = random_.Uniform(0.55, 0.85);
      time_s_ += duration_s;
      distance_m_ += speed * duration_s * (stroke == 0 ? 0.5 : 1);
      const Place velocity = speed * path_.Slope(distance_m_);
      plan_.hips.Add(time_s_, path_.At(distance_m_), velocity);
      plan_.rise_m.AddRest(time_s_, -scale_ * random_.Uniform(0.05, 0.13));
      plan_.lean.AddRest(time_s_, random_.Uniform(0.15, 0.35));
      const double scissor_m = (stroke % 2 == 0 ? 1 : -1) * random_.Uniform(0.08, 0.22);
      for (const Side& side : {kLeft, kRight}) {
        const double spread_m = random_.Uniform(0.02, 0.12);
        const Place place = Shifted(FootPlace(side, distance_m_), side.sign * spread_m, side.sign * scissor_m);
        plan_.feet[side.index].place.Add(time_s_, place, velocity);
      }
    }
    constexpr double kBrakingS = 0.7;
    time_s_ += kBrakingS;
    distance_m_ += speed * kBrakingS / 2;
    Stand();
  }

  double scale_;
  Random random_;
  FloorPath path_;
  Footwork plan_;
  double time_s_ = 0;
  double distance_m_ = 0;  // Along the path, of the leading foot.
};

}  // namespace

Footwork PlanFootwork(const Actor& actor, SimulatedMotion motion, double duration_s, std::uint32_t seed) {
  return Choreographer(actor.scale, seed).Plan(motion, duration_s);
}

}  // namespace driftless::simulation

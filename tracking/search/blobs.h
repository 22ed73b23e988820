#pragma once

#include <vector>

#include "calibration/camera.h"
#include "tracking/chamfer/outline_fitter.h"
#include "tracking/search/shape.h"
#include "tracking/segmentation/segmenter.h"

namespace driftless {

// A patch of foreground that may be a person.
struct Blob {
  PackedMask surroundings;  // All foreground in a window around it.
  View view;                // From the camera through its centroid, in the stage frame.
  double radius_rad = 0;
  Shape shape;
};

// The few largest blobs in the whole of the segmenter's frame, without the other actors that the fitter knows of.
std::vector<Blob> FindBlobs(const Segmenter& segmenter, const OutlineFitter& fitter);

// The blob most like the body at this heading, of at least one.
const Blob& LikeliestBlob(const std::vector<Blob>& blobs, const Body& body, const PosedBody& posed, double heading_rad);

// Places the body by the blob's centroid and size, and fits it from there. Replaces the fitter's mask.
Fit FitToBlob(const Blob& blob, const Body& body, const PosedBody& posed, double heading_rad, OutlineFitter& fitter,
              const PartVectors* velocities = nullptr);

}  // namespace driftless

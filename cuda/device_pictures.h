#pragma once

#include "cuda/contract/picture_store.h"

namespace driftless {

std::unique_ptr<PictureStore> MakeDevicePictures();

}  // namespace driftless

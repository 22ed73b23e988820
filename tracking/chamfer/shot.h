#pragma once

// A back end also segments the frame, so that no mask need cross to a GPU. Perception describes the work to it as a
// Shot, and learns from cells that are sampled and judged as the back end's are.

#include "cuda/contract/sampling.h"
#include "cuda/contract/shot.h"
#include "cuda/contract/shot_formulas.h"

driftless_add_folder(motion USES base PUBLIC Eigen3::Eigen)
driftless_add_folder(motion/feet USES motion)
driftless_add_folder(motion/rig USES motion/feet)
driftless_add_folder(motion/edit USES motion/rig)

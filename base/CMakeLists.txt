driftless_add_folder(base PUBLIC driftless_settings fmt::fmt Threads::Threads PRIVATE Boost::headers)

add_subdirectory(setup)
add_subdirectory(takes)

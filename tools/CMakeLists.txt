sluice_add_program(sluice-declare sluice_declare.cpp)
if(TARGET sluice::gzip AND TARGET sluice::zstd)
  target_link_libraries(sluice-declare PRIVATE sluice::gzip sluice::zstd)
  target_compile_definitions(sluice-declare PRIVATE SLUICE_DECLARE_COMPRESSED)
endif()
# Installing needs no build, and then gives just the library.
install(PROGRAMS $<TARGET_FILE:sluice-declare> TYPE BIN OPTIONAL)

# Runs at install time. The manual's links are relative to the source tree, so this rewrites them in each installed page:
# a link to a header leads to the installed header, and one to a file that is not installed becomes its path in code font.
function(sluice_relink_manual source_directory doc_directory include_directory)
  cmake_path(ABSOLUTE_PATH CMAKE_INSTALL_PREFIX OUTPUT_VARIABLE prefix)
  cmake_path(ABSOLUTE_PATH doc_directory BASE_DIRECTORY "${prefix}" NORMALIZE)
  cmake_path(ABSOLUTE_PATH include_directory BASE_DIRECTORY "${prefix}" NORMALIZE)
  set(to_root "\\]\\((\\.\\./)*")
  set(to_uninstalled_file "${to_root}((benchmarks|cmake|scripts|spark|tests|tools)/[^)]*)\\)")

  file(GLOB_RECURSE pages RELATIVE "${source_directory}" "${source_directory}/docs/*.md")
  foreach(page README.md CHANGELOG.md ${pages})
    set(installed_page "${doc_directory}/${page}")
    cmake_path(GET installed_page PARENT_PATH page_directory)
    file(RELATIVE_PATH to_headers "${page_directory}" "${include_directory}")
    file(READ "${source_directory}/${page}" text)
    string(REGEX REPLACE "${to_root}include/" "](${to_headers}/" text "${text}")
    # The path replaces a label that is a file name, and follows any other.
    string(REGEX REPLACE "\\[[^][ ]+\\.[a-z]+`?${to_uninstalled_file}" "`\\2`" text "${text}")
    string(REGEX REPLACE "\\[([^][]+)${to_uninstalled_file}" "\\1 (`\\3`)" text "${text}")
    file(WRITE "$ENV{DESTDIR}${installed_page}" "${text}")
  endforeach()
endfunction()

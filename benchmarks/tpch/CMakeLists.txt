sluice_add_program(tpch queries.cpp)
sluice_add_program(tpch_generate HEADERS_ONLY generate.cpp)

if(TARGET sluice::parquet)
  sluice_add_program(tpch_parquet queries.cpp)
  target_compile_definitions(tpch_parquet PRIVATE TPCH_PARQUET)
  target_link_libraries(tpch_parquet PRIVATE sluice::parquet)
  # It takes minutes to build or to lint, and its source is that of `tpch`.
  set_target_properties(tpch_parquet PROPERTIES EXCLUDE_FROM_ALL ON EXPORT_COMPILE_COMMANDS OFF)
endif()

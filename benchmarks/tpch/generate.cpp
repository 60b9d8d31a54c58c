#include <exception>
#include <iostream>
#include <string>

#include "generator.hpp"

int main(int argc, char** argv) try {
  if (argc != 4) {
    std::cerr << "usage: tpch_generate SCALE_FACTOR DIRECTORY SEED\n";
    return 2;
  }
  tpch::generator(argv[2], std::stod(argv[1]), std::stoull(argv[3])).write_tables();
} catch (std::exception const& failure) {
  std::cerr << "tpch_generate: " << failure.what() << '\n';
  return 1;
}

#include <exception>
#include <iostream>
#include <string>

#include "datasets.hpp"

int main(int argc, char** argv) {
  if (argc != 4 && argc != 5) {
    std::cerr << "usage: generate DATA_SET ROWS FILE [SEED]\n";
    return 2;
  }
  try {
    benchmarks::write_dataset(argv[1], std::stoull(argv[2]), argv[3],
                              argc == 5 ? std::stoull(argv[4]) : 1);
  } catch (std::exception const& failure) {
    std::cerr << "generate: " << failure.what() << '\n';
    return 1;
  }
}

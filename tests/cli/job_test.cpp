#include "support.hpp"

using namespace testing;

TEST_CASE("a job reads several inputs and the standard streams") {
  temporary_directory const directory;
  directory.write("in", "b,1\na,2\n");
  for (std::string const program : {"sum", "count_and_sum"}) {
    auto const result =
        run_shell(directory, "echo b,40 | " + program + " in --threads=3 - -- in -");
    CHECK(result.out == "a\t2\t4\nb\t3\t42\n");
    CHECK(result.err.empty());
  }
}

TEST_CASE("a job exits with 1 when it fails, and replaces only when asked") {
  temporary_directory const directory;
  directory.write("good", "a,1\n");
  directory.write("bad", "a,1\na,1.5\n");
  REQUIRE(run_shell(directory, "sum good out").status == 0);
  directory.write("out", "old");
  CHECK(run_shell(directory, "sum good out").status == 1);

  auto const failed = run_shell(directory, "sum --replace bad out");
  CHECK(failed.status == 1);
  CHECK_THAT(failed.err,
             contains("sum: bad, line 2: field \"data\": \"1.5\" is not a whole number"));
  CHECK(directory.read("out") == "old");

  CHECK(run_shell(directory, "sum --replace good out").status == 0);
  CHECK(directory.read("out") == "a\t1\t1\n");
}

TEST_CASE("a job exits with 2 on a wrong command line") {
  temporary_directory const directory;
  for (auto const& [arguments, expected_message] :
       std::map<std::string, std::string>{{"in", "an INPUT and an OUTPUT"},
                                          {"--fast in out", "unknown flag --fast"},
                                          {"-xy in out", "unknown flag -x"},
                                          {"--threads 0 in out", "--threads takes a number"},
                                          {"in out --threads", "--threads needs a value"}}) {
    auto const result = run_shell(directory, "sum " + arguments);
    CHECK(result.status == 2);
    CHECK_THAT(result.err, contains(expected_message) && contains("usage: sum"));
  }
  CHECK(run_shell(directory, "join orders -").status == 2);
  auto const help = run_shell(directory, "sum --help");
  CHECK(help.status == 0);
  CHECK_THAT(help.out, contains("--threads N"));
}

TEST_CASE("a scheme of one's own reads and writes, and its errors have a location") {
  temporary_directory const directory;
  directory.write(
      "in", "rent           -900.50\r\n\r\nsalary         2500.00\r\nrent            -20.00\r\n");
  CHECK(run_shell(directory, "fixed_width in -").out ==
        "rent           -920.50\nsalary         2500.00\n");
  directory.write("bad", "rent           -900.50\nrent             12,00\n");
  CHECK_THAT(run_shell(directory, "fixed_width bad -").err,
             contains("bad, line 2: field \"amount\""));
}

TEST_CASE("a job does not take an input for a forgotten OUTPUT") {
  temporary_directory const directory;
  directory.write("mon", "a,1\n");
  directory.write("tue", "a,2\n");
  for (std::string const words : {"mon tue", "--preview mon tue", "--preview mon 't*'"}) {
    auto const result = run_shell(directory, "sum " + words);
    CHECK(result.out.empty());
    CHECK_THAT(result.err,
               contains("As the last name, it is OUTPUT. If it is an input, name an OUTPUT"));
  }
  for (std::string const words :
       {"mon tue -", "mon tue new", "mon tue /dev/null", "--replace mon tue mon"})
    CHECK_THAT(run_shell(directory, "sum --preview " + words).out, contains("a        2    3"));
}

TEST_CASE("a preview of a job with two inputs needs no OUTPUT") {
  temporary_directory const directory;
  directory.write("orders", "customer_id,cents\n1,250\n");
  directory.write("customers", "customer_id,country\n1,JP\n");
  CHECK_THAT(run_shell(directory, "join --preview orders customers").out, contains("JP"));
  CHECK(run_shell(directory, "join orders customers").status == 2);
}

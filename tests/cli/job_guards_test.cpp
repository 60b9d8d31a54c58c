// Slips on a job's command line, and what a job shows of its input.
#include "support.hpp"

using namespace sluice;
using namespace testing;

TEST_CASE("a job that replaces keeps the last input if OUTPUT is forgotten") {
  temporary_directory const directory;
  directory.write("a.csv", "a,1\n");
  directory.write("b.csv", "b,2\n");
  auto const slip = run_shell(directory, "sum --replace *.csv");
  CHECK(slip.status == 1);
  CHECK_THAT(slip.err,
             contains("b.csv is not marked as an output of sum") && contains("--output b.csv"));
  CHECK_THAT(run_shell(directory, "sum --replace --trap a.csv b.csv out").err,
             contains("a.csv is no trap file"));
  CHECK(directory.read("a.csv") + directory.read("b.csv") == "a,1\nb,2\n");

  CHECK(run_shell(directory, "sum a.csv out && sum --replace b.csv out && cat out").out ==
        "b\t1\t2\n");
  CHECK_THAT(run_shell(directory, "count_and_sum --replace a.csv out").err,
             contains("is not marked"));
  CHECK_THAT(run_shell(directory, "chmod 444 out; sum --replace a.csv out").err,
             contains("is read-only"));
  CHECK(run_shell(directory, "sum --replace a.csv a.csv && cat a.csv").out == "a\t1\t1\n");
  CHECK(run_shell(directory, "echo c,3 | sum --replace --output b.csv - && cat b.csv").out ==
        "c\t1\t3\n");
}

TEST_CASE("a job fails if most records are trapped, unless --max-errors allows it") {
  temporary_directory const directory;
  directory.write("good", "a,1\n");
  directory.write("in", "b;1\nb;2\nb,3\n");
  auto const refused = run_shell(directory, "sum good out && sum --replace --trap bad in out");
  CHECK(refused.status == 1);
  CHECK_THAT(refused.err, contains("more than half of the records were trapped (2 of 3)"));
  CHECK(run_shell(directory, "sum --replace --trap bad --max-errors 1 in out").status == 1);
  CHECK(directory.read("out") == "a\t1\t1\n");
  CHECK(run_shell(directory, "sum --replace --trap bad --max-errors 2 in out").status == 0);
  CHECK(directory.read("out") == "b\t1\t3\n");
}

TEST_CASE("a job fails if most records of one source are trapped") {
  temporary_directory const directory;
  directory.write("orders", "order_id,customer_id,cents\n1,7,1\n2,8,1\n3,9,1\n4,7,1\n");
  directory.write("customers", "customer_id,name,country\n7,A,NZ\nx8,B,NZ\nx9,C,NZ\n");
  CHECK_THAT(run_shell(directory, "join --trap bad orders customers out").err,
             contains("were trapped (2 of 3)"));
}

TEST_CASE("no file takes the descriptor of a closed standard stream") {
  temporary_directory const directory;
  directory.write("in", "a,1\nb,?\nb,2\n");
  CHECK(run_shell(directory, "sum in out 2>&- >&- --trap bad --stats").status == 0);
  CHECK(directory.read("out") == "a\t1\t1\nb\t1\t2\n");
  auto const without_input = run_shell(directory, "sum --replace - out <&-");
  CHECK(without_input.status == 1);
  CHECK_THAT(without_input.err, contains("standard input"));
  CHECK(directory.read("out") == "a\t1\t1\nb\t1\t2\n");
}

TEST_CASE("formulas and control characters stay text in a trap and on the terminal") {
  temporary_directory const directory;
  directory.write("in\x1B[2J", "=1+1,x\na,\xC2\x9B\nb,1\nb,2\n");
  auto const job = run_shell(directory, "sum --trap bad in* out");
  CHECK_THAT(directory.read("bad"), contains("\t'=1+1,x\n") && contains("in\\x1B[2J\t"));
  CHECK_THAT(directory.read("bad") + job.err, !contains("\x1B") && !contains("\xC2\x9B"));
  auto const throwing = filter<>([]() -> bool { throw std::range_error("a\x1B[2J"); });
  CHECK_THAT(get_error([&] { run_through(throwing, "a\n"); }), contains("a\\x1B[2J"));
}

TEST_CASE("a job reports how many rows it skipped, unless they are headers or blank") {
  temporary_directory const directory;
  std::string const table = "user,time,page\n\nann,2024-01-01 10:00:00,a\n";
  directory.write("plain", table);
  directory.write("titled", "Clicks\n" + table + table);
  CHECK(run_shell(directory, "sessions plain -").err.empty());
  CHECK_THAT(run_shell(directory, "sessions titled -").err, contains("sessions: 5 rows skipped") &&
                                                                contains("1 title") &&
                                                                contains("1 repeated header"));
}

TEST_CASE("a preview with a trap ends when a slow FIFO comes before a file of bad rows") {
  temporary_directory const directory;
  auto const job = run_shell(directory, R"(
    mkfifo fifo; header=id,stars,day,text
    (echo $header; yes 'no,review,at,all' | head -n 200000) >bad_rows
    (echo $header; sleep 2; yes 1,1,2024-01-02,a | head -n 30000) >fifo 2>&- &
    trap 'kill $! 2>&-' EXIT  # The writer blocks for ever if the job never opens the FIFO.
    timeout -s KILL 100 reviews --threads 2 --preview --trap bad fifo bad_rows -)");
  CHECK(job.status == 0);
}

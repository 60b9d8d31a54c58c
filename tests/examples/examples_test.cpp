#include <set>

#include "support.hpp"

#ifdef SLUICE_TEST_PARQUET
#include <sluice/parquet.hpp>
#endif

using namespace sluice;
using namespace testing;

namespace {

struct example_case {
  std::string program;
  std::string arguments;
  std::string input;  ///< The contents of the file `in`.
  std::string expected;
};

std::vector<example_case> get_example_cases() {
  std::string const benchmark_table =
      "id1,id2,id3,id4,id5,id6,v1,v2,v3\na,x,k,1,1,1,1,2,0.5\nb,x,k,1,1,2,5,3,4\na,x,m,1,1,1,3,6,7."
      "5\n";
  return {{"access_log", "in -",
           "::1 - - [01/May/2024:10:00:00 +0000] \"GET /a?q=1 HTTP/1.1\" 200 10\n"
           "h - - [01/May/2024:10:00:01 +0000] \"GET /b\" 304 -\n"
           "h - bo [01/May/2024:10:00:02 +0000] \"GET /a?q=1 HTTP/2\" 200 32 \"-\" \"x y\"\n",
           "/a?q=1\t200\t2\t42\n/b\t304\t1\t\n"},
          {"count_and_sum", "in -", "b,1\na,2\nb,40\n", "a\t1\t2\nb\t2\t41\n"},
          {"db_benchmark", "q1 in -", benchmark_table, "a\t4\nb\t5\n"},
          {"db_benchmark", "q3 in -", benchmark_table, "k\t6\t2.25\nm\t3\t7.5\n"},
          {"db_benchmark", "q6 in -", benchmark_table, "1\t1\t4\t3.5\n"},
          {"db_benchmark", "q10 in -", benchmark_table,
           "a\tx\tk\t1\t1\t1\t0.5\t1\na\tx\tm\t1\t1\t1\t7.5\t1\nb\tx\tk\t1\t1\t2\t4\t1\n"},
          {"fixed_width", "in -", "rent           -900.50\nrent            -20.00\n",
           "rent           -920.50\n"},
          {"join", "in customers -", "order_id,customer_id,cents\n1,7,100\n2,8,5\n3,7,23\n4,9,1\n",
           "FR\t2\t123\nJP\t1\t5\n"},
          {"reviews", "in -",
           "id,product,stars,day,text\n7,p,2,2024-01-02,\"so, \"\"so\"\"\nbad\"\n"
           "3,p,5,2024-01-03,good\n1,q,1,2024-01-04,no\n",
           "id,day,text\n7,2024-01-02,\"so, \"\"so\"\"\nbad\"\n1,2024-01-04,no\n"},
          {"reviews_jsonl", "in -",
           R"({"id":7,"stars":2,"day":"2024-01-02","text":"a\nb"})"
           "\n"
           R"({"id":3,"stars":5,"day":"2024-01-03","text":"good"})"
           "\n",
           R"({"id":7,"day":"2024-01-02","text":"a\nb"})"
           "\n"},
          {"sessions", "in -",
           "user,time,page\nu,2024-05-01 10:20:00,b\nu,2024-05-01 10:00:00,a\nu,2024-05-01 "
           "10:50:01,c\n",
           "user,session,start,end,clicks,entry\nu,1,2024-05-01 10:00:00,2024-05-01 10:20:00,2,a\n"
           "u,2,2024-05-01 10:50:01,2024-05-01 10:50:01,1,c\n"},
          {"stations", "in -", "Oslo;-1.5\nKöln;3.0\nOslo;2.0\n",
           "Köln\t3.0\t3\t3.0\nOslo\t-1.5\t0.25\t2.0\n"},
          {"embedded", "", "", "1. Aoki: 70%\n2. Berg: 25%\n"},
          {"sum", "in -", "b,1\na,2\nb,40\n", "a\t1\t2\nb\t2\t41\n"},
          {"tf_idf", "in stop_words out && cat out out.counts",
           "doc_id,text\ndoc1,The rain rain\ndoc2,the sun\ndoc3,sun\n",
           "doc1\train\t0.81093\ndoc2\tsun\t0\ndoc3\tsun\t0\nrain\t2\nsun\t2\n"},
          {"time_delta", "in -",
           "web,2024/03/01 00:00:00.250\ndb,2024/02/29 12:00:00.000\n"
           "web,2024/02/28 23:59:59.999\ndb,2024/02/29 12:00:00.000\n",
           "db\t2024/02/29 12:00:00.000\t0\ndb\t2024/02/29 12:00:00.000\t0\n"
           "web\t2024/02/28 23:59:59.999\t0\nweb\t2024/03/01 00:00:00.250\t86400251\n"},
          {"word_count", "in -", "to be  or\nnot to be\n", "be\t2\nnot\t1\nor\t1\nto\t2\n"}};
}

}  // namespace

TEST_CASE("each example prints its expected output") {
  std::set<std::string> tested{"remote_taps", "reviews_parquet"};
  for (auto const& [program, arguments, input, expected] : get_example_cases()) {
    temporary_directory const directory;
    directory.write("in", input);
    directory.write("customers", "customer_id,name,country\n7,a,FR\n8,b,JP\n");
    directory.write("stop_words", "stop\nthe\n");
    auto const result = run_shell(directory, fmt::format("{} {}", program, arguments));
    CAPTURE(program, arguments, result.err);
    CHECK(result.status == 0);
    CHECK(result.out == expected);
    tested.insert(program);
  }
  for (auto const& entry : fs::directory_iterator(SLUICE_SOURCE_DIR "/examples")) {
    CAPTURE(entry.path());
    if (entry.path().extension() == ".cpp") CHECK(tested.contains(entry.path().stem()));
  }
}

#ifdef SLUICE_TEST_PARQUET
TEST_CASE("the Parquet example writes its expected output") {
  temporary_directory const directory;
  run(source(text_tap{"7,2,2024-01-02,bad\n3,5,2024-01-03,good\n"}) |
      split<field<"id", int64_t>, field<"stars", int>, field<"day", date>, "text">(',') |
      sink(directory / "in", parquet<>));
  REQUIRE(run_shell(directory, "reviews_parquet in out").status == 0);
  CHECK(get_output(
            source(directory / "out", parquet<field<"id", int64_t>, field<"day", date>, "text">)) ==
        "7\t2024-01-02\tbad\n");
}
#endif

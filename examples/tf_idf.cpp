// TF-IDF, the job of "Cascading for the Impatient": tf_idf --trap BAD DOCUMENTS STOP_WORDS OUTPUT
// It writes each document's weight for each token, and beside that each token's count, in
// OUTPUT.counts.
#include <cmath>
#include <string_view>

#include <sluice/sluice.hpp>

using namespace sluice;

namespace {

bool is_document_id(std::string_view id) {
  return id.starts_with("doc") && id.size() > 3 &&
         id.find_first_not_of("0123456789", 3) == std::string_view::npos;
}

double weight(auto tf, auto df, auto documents) {
  return static_cast<double>(tf) *
         std::log(static_cast<double>(documents) / static_cast<double>(1 + df));
}

}  // namespace

int main(int argc, char** argv) {
  return job_main(argc, argv, [](job const& files) {
    auto const& inputs = files.inputs(2, "DOCUMENTS and STOP_WORDS");
    // clang-format off
    auto const tokens = source(inputs[0], csv<"doc_id", "text">)
                      | assert_that<"doc_id">("is doc and digits", is_document_id)
                      | split_into_rows<"text", "token">(" [](),.")
                      | derive<"token">(to_lower("token"_f))
                      | hash_join<"token">.anti(source(inputs[1], csv<"stop">) | keyed_by<"stop">);

    auto const tf = group_by<"token", "doc_id"> | every<as<Count, "tf">>;
    auto const df = group_by<"token"> | every<as<CountDistinct<"doc_id">, "df">>;
    auto const documents = unique<"doc_id"> | group_by<> | every<as<Count, "documents">>;

    auto const weights = co_group<>(co_group<"token">(tf, df), documents)
                       | derive<"weight", from<"tf", "df", "documents">>([](auto... counts) { return weight(counts...); })
                       | round_to<6, "weight">;

    return tokens | branch(weights | files.sink(text_line<"doc_id", "token", "weight">),
                           group_by<"token"> | every<Count> | sink(files.output() + ".counts", files.mode()));
    // clang-format on
  });
}

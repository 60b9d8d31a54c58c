// A scheme of one's own: totals a ledger in fixed columns, and writes the totals in the same form.
#include <string_view>

#include <sluice/sluice.hpp>

using namespace sluice;

// An account in 10 bytes, and then an amount in 12.
struct Ledger {
  using results = schema<"account", field<"amount", decimal<2>>>;

  void read(std::string_view line, auto emit) const {
    if (line.empty()) return;
    if (line.size() != 22) throw error("a ledger line has 22 bytes");
    auto const account = line.substr(0, 10);
    emit(account.substr(0, account.find_last_not_of(' ') + 1),
         amounts.read<decimal<2>>(line.substr(10)));
  }

  static void write(auto const& row, text_buffer& out) {
    text_buffer amount;
    value_traits<decimal<2>>::print(row["amount"_f], amount);
    if (row["account"_f].size() > 10 || amount.size() > 12) throw error("a value is too wide");
    out.append(row["account"_f]);
    for (auto used = row["account"_f].size() + amount.size(); used < 22; ++used) out.push_back(' ');
    out.append(amount.view());
  }

  cell_reader amounts{"amount", {}};
};

int main(int argc, char** argv) {
  return job_main(argc, argv, [](job const& files) {
    // clang-format off
    return files.source(by_line(Ledger{}))
         | group_by<"account">
         | every<as<Sum<"amount">, "amount">>
         | files.sink(by_line(Ledger{}));
    // clang-format on
  });
}

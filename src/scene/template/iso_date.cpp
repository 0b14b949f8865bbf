#include "scene/template/iso_date.hpp"

#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "base/strings/spelling.hpp"

namespace offstage::scene {
namespace {

class DateScanner {
 public:
  explicit DateScanner(std::string_view text) : text_(text), rest_(trimmed(text)) {}

  IsoDate scan() {
    const std::chrono::year_month_day day = sees_digit() ? day_in_digits() : day_in_words();
    require(day.ok());
    IsoDate date{std::chrono::local_days(day)};
    if (take("Tt ")) {
      date.local += time_of_day();
      take(" ");
      date.ahead_of_utc = zone();
    }
    require(rest_.empty());
    return date;
  }

 private:
  std::chrono::year_month_day day_in_digits() {
    const std::chrono::year year(digits(4, 9999));
    require(take("-"));
    const int month = one_or_two_digits(12);
    require(take("-"));
    return year / month / one_or_two_digits(31);
  }

  /// `Jul 08 2022` or `July 8, 2022`, as JavaScript's site generators take them.
  std::chrono::year_month_day day_in_words() {
    static constexpr auto months =
        std::to_array<std::string_view>({"january", "february", "march", "april", "may", "june", "july", "august",
                                         "september", "october", "november", "december"});
    const std::string word = lower_case(rest_.substr(0, rest_.find(' ')));
    const auto* month = std::ranges::find_if(months, [&](std::string_view name) { return name.starts_with(word); });
    rest_.remove_prefix(word.size());
    require(word.size() >= 3 && month != months.end() && take(" "));
    const int day = one_or_two_digits(31);
    take(",");
    require(take(" "));
    return std::chrono::year(digits(4, 9999)) / static_cast<int>(month - months.begin() + 1) / day;
  }

  std::chrono::milliseconds time_of_day() {
    std::chrono::milliseconds time = std::chrono::hours(one_or_two_digits(23));
    require(take(":"));
    time += std::chrono::minutes(digits(2, 59));
    if (!take(":")) return time;
    time += std::chrono::seconds(std::min(digits(2, 60), 59));
    if (!take(".,")) return time;
    require(sees_digit());
    for (int unit = 100; sees_digit(); unit /= 10) time += std::chrono::milliseconds(unit * digits(1, 9));
    return time;
  }

  std::chrono::minutes zone() {
    if (rest_ == "UTC" || rest_ == "GMT") rest_ = {};
    const bool is_behind = rest_.starts_with('-');
    if (take("Zz") || !take("+-")) return {};
    std::chrono::minutes ahead = std::chrono::hours(one_or_two_digits(23));
    if (take(":") || sees_digit()) ahead += std::chrono::minutes(digits(2, 59));
    return is_behind ? -ahead : ahead;
  }

  bool sees_digit() const { return !rest_.empty() && rest_.front() >= '0' && rest_.front() <= '9'; }

  bool take(std::string_view any_of) {
    const bool is_there = !rest_.empty() && any_of.find(rest_.front()) != std::string_view::npos;
    rest_.remove_prefix(is_there ? 1 : 0);
    return is_there;
  }

  int digits(int count, int max) {
    int number = 0;
    for (; count > 0; --count, rest_.remove_prefix(1)) {
      require(sees_digit());
      number = number * 10 + (rest_.front() - '0');
    }
    require(number <= max);
    return number;
  }

  /// YAML's timestamps may leave out a leading zero.
  int one_or_two_digits(int max) {
    const int first = digits(1, 9);
    const int number = sees_digit() ? first * 10 + digits(1, 9) : first;
    require(number <= max);
    return number;
  }

  void require(bool holds) const {
    if (!holds) throw bad_input("expected a date such as 2026-03-04 or 2026-03-04T19:30, not {}", in_quotes(text_));
  }

  std::string_view text_;
  std::string_view rest_;
};

}  // namespace

IsoDate parse_iso_date(std::string_view text) { return DateScanner(text).scan(); }

}  // namespace offstage::scene

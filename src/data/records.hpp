#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace offstage::data {

/// One row of delimited text.
struct CsvRecord {
  struct Field {
    std::string text;
    std::size_t offset = 0;
  };
  /// A quote that cannot be made sense of.
  struct Flaw {
    std::size_t offset = 0;
    std::string_view message;
  };

  std::vector<Field> fields;
  std::optional<Flaw> flaw;

  /// How many fields are not empty.
  std::size_t filled() const;
};

/// Splits text as RFC 4180 does. Spaces outside quotes are dropped, and so are rows with nothing in them.
class CsvReader {
 public:
  CsvReader(std::string_view text, std::size_t start, char separator)
      : text_(text), at_(start), separator_(separator) {}

  /// False at the end of the text.
  bool read(CsvRecord& record);

 private:
  void read_field(CsvRecord& record);
  /// False, with nothing consumed, if the field is to be taken as it stands.
  bool read_quoted(CsvRecord& record);
  std::size_t field_end(std::size_t from) const;

  std::string_view text_;
  std::size_t at_;
  char separator_;
};

}  // namespace offstage::data

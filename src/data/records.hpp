#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"

namespace offstage::data {

/// Gives lines and columns to rising offsets in a text whose lines end with `\n`.
class Locator {
 public:
  explicit Locator(std::string_view text) : text_(text) {}

  /// It names no file.
  const Place& place_of(std::size_t offset);

 private:
  std::string_view text_;
  std::size_t at_ = 0;
  Place place_{.line = 1, .column = 1};
};

/// One row of delimited text.
struct Record {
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
class RecordReader {
 public:
  RecordReader(std::string_view text, std::size_t start, char separator)
      : text_(text), at_(start), separator_(separator) {}

  /// False at the end of the text.
  bool read(Record& record);

 private:
  void read_field(Record& record);
  /// False, with nothing consumed, if the field is to be taken as it stands.
  bool read_quoted(Record& record);
  std::size_t field_end(std::size_t from) const;

  std::string_view text_;
  std::size_t at_;
  char separator_;
};

}  // namespace offstage::data

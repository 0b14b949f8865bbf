#pragma once

#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "assets/map/tiled_files.hpp"
#include "spec/reader.hpp"

namespace offstage::assets::tiled {

/// The keys of one object. One that is wrong is told to the reader, and is then taken for absent.
class Fields {
 public:
  Fields(spec::Reader& reader, const spec::Value& object);

  const spec::Value& object() const { return object_; }
  /// Null if it is absent or null.
  const spec::Value* find(std::string_view key) const;

  std::optional<double> number(std::string_view key, double min = -max_number, double max = max_number) const;
  std::optional<std::int64_t> whole(std::string_view key, double min = -max_number, double max = max_number) const;
  /// It fails if it is absent too, and is then `min`.
  int required(std::string_view key, int min) const;
  std::optional<bool> flag(std::string_view key) const;
  std::string_view text(std::string_view key) const;
  /// `#rrggbb` or `#aarrggbb`, with or without the `#`.
  std::optional<Color> color(std::string_view key) const;
  /// Its place among the names, or 0.
  std::size_t choice(std::string_view key, std::initializer_list<std::string_view> names) const;
  std::span<const spec::Value> list(std::string_view key) const;

 private:
  void fail(std::string_view key, std::string_view expected) const;

  spec::Reader& reader_;
  const spec::Value& object_;
};

}  // namespace offstage::assets::tiled

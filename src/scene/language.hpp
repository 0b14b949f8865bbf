#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "spec/codec.hpp"

namespace offstage::scene {

/// A scene's `lang`.
struct Language {
  static constexpr std::string_view usual = "en";

  std::string tag;  ///< As in BCP 47. Empty if the scene gives none.

  /// Nothing unless `text` has the form of a tag. It may have underscores for hyphens.
  static std::optional<Language> parse(std::string_view text);
  bool is_right_to_left() const;
};

}  // namespace offstage::scene

template <>
struct offstage::spec::Codec<offstage::scene::Language> {
  static void read(Reader& reader, const Value& value, const Range& range, scene::Language& result);
  static Form form(Schema& schema, const Range& range);
  static Value write(const scene::Language& /*language*/) { return scene::Language::usual; }
};

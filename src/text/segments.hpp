#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

// What Unicode says of a paragraph's characters. Each list has an item for each character. No library is opened for
// text that has no need of it.
namespace offstage::text {

enum class Direction : std::uint8_t { automatic, ltr, rtl };

/// What may happen before a character. Each allows all that the one before it does.
enum class Boundary : std::uint8_t { none, grapheme, line };

/// Without `wraps`, places for a line to end may be left out.
std::vector<Boundary> find_boundaries(std::u32string_view paragraph, bool wraps);

struct Levels {
  std::vector<std::int8_t> of_characters;  ///< Odd ones run from right to left.
  bool right_to_left = false;
};

/// A paragraph with no strong letter runs as `usually_right_to_left` says, if `direction` leaves it open.
Levels find_levels(std::u32string_view paragraph, Direction direction, bool usually_right_to_left);

/// ISO 15924 tags. Spaces, digits and punctuation take that of their neighbours.
std::vector<std::uint32_t> find_scripts(std::u32string_view paragraph);

/// Whether the letters of a script touch, so that they cannot be spaced out.
bool is_cursive(std::uint32_t script);

/// Whether a character only steers others, so that a font need not have it.
bool is_invisible(char32_t character);

enum class Presentation : std::uint8_t { text, emoji, either };

Presentation presentation_of(std::u32string_view grapheme);

}  // namespace offstage::text

#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/system/system_library.hpp"

// What Unicode says of a paragraph's characters. Each list has an item for each character. No library is opened for
// text that has no need of it.
namespace offstage::text {

enum class Direction : std::uint8_t { automatic, ltr, rtl };

/// What may happen before a character. Each allows all that the one before it does.
enum class Boundary : std::uint8_t { none, grapheme, line };

/// A conjunct counts as one grapheme. Without `wraps`, places for a line to end may be left out.
std::vector<Boundary> find_boundaries(std::u32string_view paragraph, bool wraps);

/// As CSS's `keep-all`: takes away the places for a line to end between two letters or digits. Those that a dictionary
/// finds, as in Thai, stay.
void keep_words_whole(std::u32string_view paragraph, std::vector<Boundary>& boundaries);

/// Normal form C, which all canonically equal graphemes share.
std::u32string composed(std::u32string_view grapheme);

/// One step of canonical decomposition. The second is 0 if there is one part, and both are if there is none.
std::pair<char32_t, char32_t> decompose(char32_t character);

/// Whether a character is neither an accent for the one before it nor another's second name.
bool stands_alone(char32_t character);

struct BidiLevels {
  std::vector<std::int8_t> of_characters;  ///< Odd ones run from right to left.
  bool right_to_left = false;
};

/// A paragraph with no strong letter runs as `usually_right_to_left` says, if `direction` leaves it open.
BidiLevels find_levels(std::u32string_view paragraph, Direction direction, bool usually_right_to_left);

/// Those that may have a part in setting the characters.
SystemLibraries libraries_for(std::u32string_view characters, Direction direction);

/// ISO 15924 tags. Spaces, digits and punctuation take that of their neighbours.
std::vector<std::uint32_t> find_scripts(std::u32string_view paragraph);

/// Whether the letters of a script touch, so that they cannot be spaced out.
bool is_cursive(std::uint32_t script);

/// Whether a script's ligatures are only for looks, so that spaced text does without them.
bool has_optional_ligatures(std::uint32_t script);

/// Whether a character only steers others, so that a font need not have it.
bool is_invisible(char32_t character);

/// Whether a character's glyph may rightly have no ink.
bool is_blank(char32_t character);

/// Whether it is a space of a certain width, such as a thin or a no-break one.
bool is_fixed_space(char32_t character);

/// Whether it is shown as an emoji, by default or on request, and not as text.
bool is_emoji(std::u32string_view grapheme);

}  // namespace offstage::text

#include "text/segments.hpp"

#include <fribidi.h>
#include <pango/pango.h>

#include <algorithm>
#include <array>
#include <new>
#include <string>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/strings/unicode.hpp"
#include "text/font/harfbuzz.hpp"

namespace offstage::text {
namespace {

constexpr char32_t first_combining_mark = 0x300;
constexpr char32_t first_right_to_left = 0x590;

struct Pango {
  SharedLibrary library{"libpango-1.0.so.0", "libpango-1.0-0"};
  OFFSTAGE_IMPORT(g_unichar_iswide);
  OFFSTAGE_IMPORT(g_utf8_normalize);
  // GLib has a macro of this name.
  void (*release)(void*) = library.function<void(void*)>("g_free");
  OFFSTAGE_IMPORT(pango_get_log_attrs);
  OFFSTAGE_IMPORT(pango_language_from_string);
};

const Pango& pango() {
  static const Pango functions;
  return functions;
}

struct FriBidi {
  SharedLibrary library{"libfribidi.so.0", "libfribidi0"};
  OFFSTAGE_IMPORT(fribidi_get_bidi_types);
  OFFSTAGE_IMPORT(fribidi_get_bracket_types);
  OFFSTAGE_IMPORT(fribidi_get_par_embedding_levels_ex);
};

bool is_all_below(std::u32string_view text, char32_t bound) {
  return std::ranges::all_of(text, [&](char32_t character) { return character < bound; });
}

hb_unicode_funcs_t* unicode_tables() { return harfbuzz().hb_unicode_funcs_get_default(); }

hb_unicode_combining_class_t combining_class_of(char32_t character) {
  return harfbuzz().hb_unicode_combining_class(unicode_tables(), character);
}

hb_unicode_general_category_t category_of(char32_t character) {
  return harfbuzz().hb_unicode_general_category(unicode_tables(), character);
}

/// Whether a virama links the consonant at `place` to the one before: rule GB9c of Unicode 15.1, which Pango 1.50
/// lacks.
bool continues_conjunct(std::u32string_view paragraph, std::size_t place) {
  constexpr char32_t joiner = 0x200D;
  // Those of Tamil, Sinhala, Thai, Lao, Tibetan and Burmese that stay visible, and end a syllable.
  constexpr std::array<char32_t, 6> visible{0xBCD, 0xDCA, 0xE3A, 0xEBA, 0xF84, 0x103A};
  const bool is_joined = paragraph[place - 1] == joiner && place > 1;
  const char32_t link = paragraph[place - (is_joined ? 2 : 1)];
  return combining_class_of(link) == HB_UNICODE_COMBINING_CLASS_VIRAMA &&
         (is_joined || std::ranges::count(visible, link) == 0) &&
         category_of(paragraph[place]) == HB_UNICODE_GENERAL_CATEGORY_OTHER_LETTER &&
         harfbuzz().hb_unicode_script(unicode_tables(), link) ==
             harfbuzz().hb_unicode_script(unicode_tables(), paragraph[place]);
}

bool is_kept_in_word(char32_t character) {
  constexpr std::array kinds{HB_UNICODE_GENERAL_CATEGORY_LOWERCASE_LETTER, HB_UNICODE_GENERAL_CATEGORY_UPPERCASE_LETTER,
                             HB_UNICODE_GENERAL_CATEGORY_TITLECASE_LETTER, HB_UNICODE_GENERAL_CATEGORY_MODIFIER_LETTER,
                             HB_UNICODE_GENERAL_CATEGORY_OTHER_LETTER,     HB_UNICODE_GENERAL_CATEGORY_DECIMAL_NUMBER,
                             HB_UNICODE_GENERAL_CATEGORY_LETTER_NUMBER,    HB_UNICODE_GENERAL_CATEGORY_OTHER_NUMBER};
  constexpr std::array by_dictionary{HB_SCRIPT_THAI, HB_SCRIPT_LAO, HB_SCRIPT_KHMER, HB_SCRIPT_MYANMAR};
  return std::ranges::count(kinds, category_of(character)) > 0 &&
         std::ranges::count(by_dictionary, harfbuzz().hb_unicode_script(unicode_tables(), character)) == 0;
}

bool opens_isolate(FriBidiCharType type) { return FRIBIDI_IS_ISOLATE(type) != 0 && type != FRIBIDI_TYPE_PDI; }

/// There are 125 levels, and each isolate or embedding takes up to two. Those that could pass the last lose their
/// effect, as Unicode has it for those that do.
void disarm_deep_nesting(std::vector<FriBidiCharType>& types) {
  constexpr std::size_t max_depth = 61;
  std::size_t depth = 0;
  std::vector<std::size_t> isolate_depths;
  for (FriBidiCharType& type : types) {
    std::size_t own_depth = 0;
    if (type == FRIBIDI_TYPE_PDI) {
      if (isolate_depths.empty()) continue;
      own_depth = isolate_depths.back();
      isolate_depths.pop_back();
      depth = own_depth - 1;
    } else if (type == FRIBIDI_TYPE_PDF) {
      own_depth = depth;
      if (depth > (isolate_depths.empty() ? 0 : isolate_depths.back())) --depth;
    } else if (opens_isolate(type) || FRIBIDI_IS_EXPLICIT(type) != 0) {
      own_depth = ++depth;
      if (opens_isolate(type)) isolate_depths.push_back(depth);
    }
    if (own_depth > max_depth) type = FRIBIDI_TYPE_BN;
  }
}

}  // namespace

std::vector<Boundary> find_boundaries(std::u32string_view paragraph, bool wraps) {
  std::vector<Boundary> boundaries(paragraph.size(), Boundary::grapheme);
  if (!wraps && is_all_below(paragraph, first_combining_mark)) return boundaries;

  std::string utf8;
  // Pango stops at a zero.
  for (const char32_t character : paragraph) append_utf8(utf8, character == 0 ? replacement_character : character);
  std::vector<PangoLogAttr> attributes(paragraph.size() + 1);
  pango().pango_get_log_attrs(utf8.c_str(), static_cast<int>(utf8.size()), -1,
                              pango().pango_language_from_string("und"), attributes.data(),
                              static_cast<int>(attributes.size()));
  for (std::size_t i = 1; i < boundaries.size(); ++i) {
    if (attributes[i].is_line_break != 0) boundaries[i] = Boundary::line;
    if (attributes[i].is_cursor_position == 0) boundaries[i] = Boundary::none;
    if (boundaries[i] == Boundary::grapheme && continues_conjunct(paragraph, i)) boundaries[i] = Boundary::none;
  }
  return boundaries;
}

void keep_words_whole(std::u32string_view paragraph, std::vector<Boundary>& boundaries) {
  bool follows_letter = false;
  for (std::size_t i = 0; i < paragraph.size(); ++i) {
    if (boundaries[i] == Boundary::none) continue;
    const bool is_letter = is_kept_in_word(paragraph[i]);
    if (std::exchange(follows_letter, is_letter) && is_letter) boundaries[i] = Boundary::grapheme;
  }
}

std::u32string composed(std::u32string_view grapheme) {
  const auto is_settled = [](char32_t each) { return each < first_combining_mark || decompose(each).first == 0; };
  // GLib stops at a zero.
  if (grapheme.front() == 0 || (grapheme.size() == 1 && is_settled(grapheme.front()))) return std::u32string(grapheme);
  std::string utf8;
  for (const char32_t character : grapheme) append_utf8(utf8, character);
  const std::unique_ptr<char, void (*)(void*)> normal(pango().g_utf8_normalize(utf8.c_str(), -1, G_NORMALIZE_NFC),
                                                      pango().release);
  std::u32string characters;
  for (std::string_view rest = normal ? normal.get() : utf8.c_str(); !rest.empty();)
    characters += take_code_point(rest);
  return characters;
}

std::pair<char32_t, char32_t> decompose(char32_t character) {
  hb_codepoint_t first = 0;
  hb_codepoint_t second = 0;
  if (harfbuzz().hb_unicode_decompose(unicode_tables(), character, &first, &second) == 0) return {};
  return {first, second};
}

bool stands_alone(char32_t character) {
  if (character < first_combining_mark) return true;
  const auto [base, mark] = decompose(character);
  return (base == 0 || mark != 0) && combining_class_of(character) == HB_UNICODE_COMBINING_CLASS_NOT_REORDERED;
}

BidiLevels find_levels(std::u32string_view paragraph, Direction direction, bool usually_right_to_left) {
  BidiLevels levels{std::vector<std::int8_t>(paragraph.size())};
  if (direction != Direction::rtl && !usually_right_to_left && is_all_below(paragraph, first_right_to_left))
    return levels;

  static const FriBidi bidi;
  const auto* characters = reinterpret_cast<const FriBidiChar*>(paragraph.data());
  const auto count = static_cast<FriBidiStrIndex>(paragraph.size());
  std::vector<FriBidiCharType> types(paragraph.size());
  std::vector<FriBidiBracketType> brackets(paragraph.size());
  bidi.fribidi_get_bidi_types(characters, count, types.data());
  bidi.fribidi_get_bracket_types(characters, count, types.data(), brackets.data());
  const auto isolates = std::ranges::count_if(types, opens_isolate);
  if (isolates > limits::isolates) {
    throw bad_input("a paragraph with {} directional isolates is over the limit of {}", isolates, limits::isolates);
  }
  // FriBidi 1.0.8 reads freed memory if an isolate nests too deeply, or holds one of the separators U+001C to U+001E.
  if (isolates > 0) {
    disarm_deep_nesting(types);
    std::ranges::replace(types, FriBidiCharType{FRIBIDI_TYPE_BS}, FriBidiCharType{FRIBIDI_TYPE_SS});
  }
  FriBidiParType base = usually_right_to_left ? FRIBIDI_PAR_WRTL : FRIBIDI_PAR_WLTR;
  if (direction != Direction::automatic) base = direction == Direction::rtl ? FRIBIDI_PAR_RTL : FRIBIDI_PAR_LTR;
  if (count > 0 && bidi.fribidi_get_par_embedding_levels_ex(types.data(), brackets.data(), count, &base,
                                                            levels.of_characters.data()) == 0) {
    throw std::bad_alloc();
  }
  levels.right_to_left = FRIBIDI_IS_RTL(base) != 0;
  return levels;
}

SystemLibraries libraries_for(std::u32string_view characters, Direction direction) {
  SystemLibraries libraries{SystemLibrary::harfbuzz};
  const bool may_wrap = characters.find_first_of(U" -") != std::u32string_view::npos;
  if (may_wrap || !is_all_below(characters, first_combining_mark)) libraries.insert(SystemLibrary::pango);
  if (direction == Direction::rtl || !is_all_below(characters, first_right_to_left))
    libraries.insert(SystemLibrary::fribidi);
  return libraries;
}

std::vector<std::uint32_t> find_scripts(std::u32string_view paragraph) {
  const HarfBuzz& hb = harfbuzz();
  hb_unicode_funcs_t* unicode = unicode_tables();
  std::vector<std::uint32_t> scripts;
  hb_script_t current = HB_SCRIPT_COMMON;
  for (const char32_t character : paragraph) {
    const hb_script_t own = hb.hb_unicode_script(unicode, character);
    if (own != HB_SCRIPT_COMMON && own != HB_SCRIPT_INHERITED && own != HB_SCRIPT_UNKNOWN) {
      if (current == HB_SCRIPT_COMMON) std::ranges::fill(scripts, own);
      current = own;
    }
    scripts.push_back(current);
  }
  return scripts;
}

bool is_cursive(std::uint32_t script) {
  constexpr std::array<std::uint32_t, 8> cursive{HB_SCRIPT_ARABIC,    HB_SCRIPT_SYRIAC,         HB_SCRIPT_NKO,
                                                 HB_SCRIPT_MONGOLIAN, HB_SCRIPT_MANDAIC,        HB_SCRIPT_ADLAM,
                                                 HB_SCRIPT_PHAGS_PA,  HB_SCRIPT_HANIFI_ROHINGYA};
  return std::ranges::count(cursive, script) > 0;
}

bool has_optional_ligatures(std::uint32_t script) {
  constexpr std::array<std::uint32_t, 11> simple{
      HB_SCRIPT_COMMON, HB_SCRIPT_LATIN, HB_SCRIPT_GREEK,    HB_SCRIPT_CYRILLIC, HB_SCRIPT_ARMENIAN, HB_SCRIPT_GEORGIAN,
      HB_SCRIPT_HEBREW, HB_SCRIPT_HAN,   HB_SCRIPT_HIRAGANA, HB_SCRIPT_KATAKANA, HB_SCRIPT_HANGUL};
  return std::ranges::count(simple, script) > 0;
}

bool is_invisible(char32_t character) {
  // Unicode's default ignorable code points.
  constexpr std::array<std::array<char32_t, 2>, 10> ranges{{{0xAD, 0xAD},
                                                            {0x34F, 0x34F},
                                                            {0x61C, 0x61C},
                                                            {0x180B, 0x180E},
                                                            {0x200B, 0x200F},
                                                            {0x202A, 0x202E},
                                                            {0x2060, 0x206F},
                                                            {0xFE00, 0xFE0F},
                                                            {0xFEFF, 0xFEFF},
                                                            {0xE0000, 0xE0FFF}}};
  return character >= ranges[0][0] &&
         std::ranges::any_of(ranges, [&](const auto& range) { return character >= range[0] && character <= range[1]; });
}

bool is_blank(char32_t character) {
  constexpr std::array kinds{HB_UNICODE_GENERAL_CATEGORY_SPACE_SEPARATOR, HB_UNICODE_GENERAL_CATEGORY_CONTROL,
                             HB_UNICODE_GENERAL_CATEGORY_FORMAT, HB_UNICODE_GENERAL_CATEGORY_NON_SPACING_MARK};
  // Hangul's fillers, the empty Braille cell, and the place of an object.
  constexpr std::array<char32_t, 6> others{0x115F, 0x1160, 0x3164, 0xFFA0, 0x2800, 0xFFFC};
  return std::ranges::count(kinds, category_of(character)) > 0 || std::ranges::count(others, character) > 0;
}

bool is_fixed_space(char32_t character) {
  return character == 0xA0 || (character >= 0x2000 && character <= 0x200A) || character == 0x202F ||
         character == 0x205F || character == 0x3000;
}

bool is_emoji(std::u32string_view grapheme) {
  constexpr char32_t as_text = 0xFE0E;
  constexpr char32_t as_emoji = 0xFE0F;
  constexpr char32_t keycap = 0x20E3;
  if (grapheme.find(as_text) != std::u32string_view::npos) return false;
  return std::ranges::any_of(grapheme, [](char32_t each) {
    const bool is_half_a_flag = each >= 0x1F1E6 && each <= 0x1F1FF;
    if (each == as_emoji || each == keycap || is_half_a_flag) return true;
    // Of the symbols, those that are emoji unless told otherwise are the wide ones, but for two squared kana and kanji.
    const bool is_symbol = (each >= 0x231A && each <= 0x2B55) || (each >= 0x1F000 && each <= 0x1FAFF);
    return is_symbol && each != 0x1F202 && each != 0x1F237 && pango().g_unichar_iswide(each) != 0;
  });
}

}  // namespace offstage::text

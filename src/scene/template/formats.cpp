#include "scene/template/formats.hpp"

// Only its C interface can be opened at run time.
#define U_SHOW_CPLUSPLUS_API 0  // NOLINT(cppcoreguidelines-macro-usage)
#include <unicode/udat.h>
#include <unicode/uloc.h>
#include <unicode/unumberformatter.h>
#include <unicode/ures.h>
#include <unicode/ustring.h>

#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "base/strings/spelling.hpp"
#include "base/strings/unicode.hpp"
#include "base/system/shared_library.hpp"

// ICU's headers make each name a macro that adds the version, and this expands it before it becomes a string.
#define OFFSTAGE_IMPORT_ICU(name) OFFSTAGE_IMPORT(name)  // NOLINT(cppcoreguidelines-macro-usage)

namespace offstage::scene {
namespace {

struct Icu {
  SharedLibrary library{"libicui18n.so." U_ICU_VERSION_SHORT, "libicu" U_ICU_VERSION_SHORT};
  OFFSTAGE_IMPORT_ICU(u_errorName);
  OFFSTAGE_IMPORT_ICU(u_strFromUTF8WithSub);
  OFFSTAGE_IMPORT_ICU(u_strToLower);
  OFFSTAGE_IMPORT_ICU(u_strToUTF8WithSub);
  OFFSTAGE_IMPORT_ICU(u_strToUpper);
  OFFSTAGE_IMPORT_ICU(ucal_clone);
  OFFSTAGE_IMPORT_ICU(ucal_close);
  OFFSTAGE_IMPORT_ICU(ucal_setGregorianChange);
  OFFSTAGE_IMPORT_ICU(udat_close);
  OFFSTAGE_IMPORT_ICU(udat_format);
  OFFSTAGE_IMPORT_ICU(udat_getCalendar);
  OFFSTAGE_IMPORT_ICU(udat_open);
  OFFSTAGE_IMPORT_ICU(udat_setCalendar);
  OFFSTAGE_IMPORT_ICU(uloc_forLanguageTag);
  OFFSTAGE_IMPORT_ICU(unumf_close);
  OFFSTAGE_IMPORT_ICU(unumf_closeResult);
  OFFSTAGE_IMPORT_ICU(unumf_formatDouble);
  OFFSTAGE_IMPORT_ICU(unumf_openForSkeletonAndLocale);
  OFFSTAGE_IMPORT_ICU(unumf_openResult);
  OFFSTAGE_IMPORT_ICU(unumf_resultToString);
  OFFSTAGE_IMPORT_ICU(ures_close);
  OFFSTAGE_IMPORT_ICU(ures_open);
};

const Icu& icu_library() {
  static const Icu opened;
  return opened;
}

void check_icu(UErrorCode status) {
  if (status == U_MEMORY_ALLOCATION_ERROR) throw std::bad_alloc();
  if (status > U_ZERO_ERROR) throw bad_input("ICU cannot format this: {}", icu_library().u_errorName(status));
}

/// What `write(buffer, capacity, status)` writes. It gives the length that it needs.
template <class String, class Write>
String written_by_icu(const Write& write) {
  constexpr std::size_t usually_enough = 64;
  String text(usually_enough, 0);
  while (true) {
    UErrorCode status = U_ZERO_ERROR;
    const std::int32_t length = write(text.data(), static_cast<std::int32_t>(text.size()), &status);
    const bool needs_more = status == U_BUFFER_OVERFLOW_ERROR && length > std::ssize(text);
    if (!needs_more) check_icu(status);
    text.resize(static_cast<std::size_t>(length));
    if (!needs_more) return text;
  }
}

template <class String>
std::int32_t icu_length(const String& text) {
  return static_cast<std::int32_t>(text.size());
}

std::u16string utf16_of(std::string_view text) {
  return written_by_icu<std::u16string>([&](UChar* out, std::int32_t room, UErrorCode* status) {
    std::int32_t length = 0;
    icu_library().u_strFromUTF8WithSub(out, room, &length, text.begin(), icu_length(text), replacement_character,
                                       nullptr, status);
    return length;
  });
}

std::string utf8_of(const std::u16string& text) {
  return written_by_icu<std::string>([&](char* out, std::int32_t room, UErrorCode* status) {
    std::int32_t length = 0;
    icu_library().u_strToUTF8WithSub(out, room, &length, text.data(), icu_length(text), replacement_character, nullptr,
                                     status);
    return length;
  });
}

std::string locale_of(const std::string& lang) {
  return written_by_icu<std::string>([&](char* out, std::int32_t room, UErrorCode* status) {
    return icu_library().uloc_forLanguageTag(lang.c_str(), out, room, nullptr, status);
  });
}

/// For a language that it lacks, ICU would take the machine's.
std::string known_locale_of(const std::string& lang) {
  std::string locale = locale_of(lang);
  UErrorCode status = U_ZERO_ERROR;
  icu_library().ures_close(icu_library().ures_open(nullptr, locale.c_str(), &status));
  if (status == U_USING_DEFAULT_WARNING || locale.empty())
    throw bad_input(R"(no formats are known for the "lang" {})", in_quotes(lang));
  check_icu(status);
  return locale;
}

/// ICU would drop some letters that it does not know, and draw the day of the year for a habit from other libraries.
void check_date_pattern(std::string_view pattern, std::span<const std::string_view> styles) {
  constexpr std::string_view fields = "GyYuUrQqMLwWdDFgEecabBhHKkmsSAzZOvVXx";
  std::string letters;
  bool is_quoted = false;
  for (const char letter : pattern) {
    is_quoted = is_quoted != (letter == '\'');
    if (!is_quoted && (letter == '%' || ((letter | ' ') >= 'a' && (letter | ' ') <= 'z'))) letters += letter;
  }
  const auto has = [&](std::string_view any) { return letters.find_first_of(any) != std::string::npos; };
  if (letters.empty() || letters.find_first_not_of(fields) != std::string::npos) {
    const std::string hint = spelling_hint(pattern, styles);
    throw bad_input("expected {}, or a CLDR pattern such as 'd MMMM y', not {}{}", alternatives(styles),
                    in_quotes(pattern), hint);
  }
  if ((has("D") && has("ML")) || (has("Y") && !has("w"))) {
    throw bad_input(
        R"(in {}, write "y" for the year and "d" for the day: "Y" is a week's year, and "D" the day of the year)",
        in_quotes(pattern));
  }
}

std::shared_ptr<void> open_date_formatter(const std::string& style, const std::string& zone, const std::string& lang) {
  constexpr std::array<std::string_view, 4> styles{"full", "long", "medium", "short"};  // As UDateFormatStyle.
  const auto* named = std::ranges::find(styles, style);
  const bool is_pattern = named == styles.end();
  if (is_pattern) check_date_pattern(style, styles);
  const Icu& icu = icu_library();
  const std::u16string pattern = utf16_of(style);
  UErrorCode status = U_ZERO_ERROR;
  UDateFormat* const format = icu.udat_open(
      is_pattern ? UDAT_PATTERN : UDAT_NONE,
      is_pattern ? UDAT_PATTERN : static_cast<UDateFormatStyle>(named - styles.begin()), known_locale_of(lang).c_str(),
      utf16_of(zone).c_str(), -1, pattern.data(), icu_length(pattern), &status);
  std::shared_ptr<UDateFormat> owned(format, icu.udat_close);
  check_icu(status);
  // ISO dates are Gregorian before 1582 too. A calendar that has no such change refuses this, and stays as it is.
  const std::shared_ptr<UCalendar> calendar(icu.ucal_clone(icu.udat_getCalendar(format), &status), icu.ucal_close);
  check_icu(status);
  constexpr UDate long_ago = -1e15;
  icu.ucal_setGregorianChange(calendar.get(), long_ago, &status);
  icu.udat_setCalendar(format, calendar.get());
  return owned;
}

}  // namespace

template <class Open>
void* Formats::formatter(const std::string& key, const Open& open) const {
  constexpr std::size_t max_kept = 256;
  if (const auto kept = formatters_.find(key); kept != formatters_.end()) return kept->second.get();
  if (formatters_.size() >= max_kept) formatters_.clear();
  return formatters_.emplace(key, open()).first->second.get();
}

std::string Formats::number(double value, const std::string& skeleton, const std::string& lang) const {
  const Icu& icu = icu_library();
  const auto open = [&] {
    const std::u16string whole = utf16_of("rounding-mode-half-up sign-negative " + skeleton);
    UErrorCode status = U_ZERO_ERROR;
    std::shared_ptr<UNumberFormatter> made(
        icu.unumf_openForSkeletonAndLocale(whole.data(), icu_length(whole), known_locale_of(lang).c_str(), &status),
        icu.unumf_close);
    check_icu(status);
    return made;
  };
  const std::lock_guard lock(mutex_);
  const auto* const format =
      static_cast<UNumberFormatter*>(formatter(fmt::format("number {} {}", lang, skeleton), open));
  UErrorCode outcome = U_ZERO_ERROR;
  const std::shared_ptr<UFormattedNumber> result(icu.unumf_openResult(&outcome), icu.unumf_closeResult);
  icu.unumf_formatDouble(format, value, result.get(), &outcome);
  check_icu(outcome);
  return utf8_of(written_by_icu<std::u16string>([&](UChar* out, std::int32_t room, UErrorCode* status) {
    return icu.unumf_resultToString(result.get(), out, room, status);
  }));
}

std::string Formats::date(const IsoDate& date, const std::string& style, const std::string& lang) const {
  const auto minutes = date.ahead_of_utc.count();
  const std::string zone = minutes == 0 ? "UTC"
                                        : fmt::format("GMT{}{:02}:{:02}", minutes < 0 ? '-' : '+',
                                                      std::abs(minutes) / 60, std::abs(minutes) % 60);
  const auto instant = static_cast<UDate>((date.local - date.ahead_of_utc).time_since_epoch().count());
  const std::lock_guard lock(mutex_);
  const auto* const format = static_cast<UDateFormat*>(formatter(
      fmt::format("date {} {} {}", lang, zone, style), [&] { return open_date_formatter(style, zone, lang); }));
  return utf8_of(written_by_icu<std::u16string>([&](UChar* out, std::int32_t room, UErrorCode* status) {
    return icu_library().udat_format(format, instant, out, room, nullptr, status);
  }));
}

std::string Formats::in_case(std::string_view text, Case wanted, const std::string& lang) {
  const auto change = wanted == Case::upper ? icu_library().u_strToUpper : icu_library().u_strToLower;
  const std::u16string letters = utf16_of(text);
  const std::string locale = locale_of(lang);
  return utf8_of(written_by_icu<std::u16string>([&](UChar* out, std::int32_t room, UErrorCode* status) {
    return change(out, room, letters.data(), icu_length(letters), locale.c_str(), status);
  }));
}

}  // namespace offstage::scene

#include "base/strings/caseless.hpp"

#include <glib.h>

#include <algorithm>
#include <memory>

#include "base/strings/spelling.hpp"
#include "base/system/shared_library.hpp"

namespace offstage {
namespace {

struct GLibFolding {
  SharedLibrary library{"libglib-2.0.so.0", "libglib2.0-0"};
  OFFSTAGE_IMPORT(g_utf8_normalize);
  OFFSTAGE_IMPORT(g_utf8_casefold);
  void (*release)(gpointer) = library.function<void(gpointer)>("g_free");
};

}  // namespace

std::string caseless(std::string_view string) {
  if (std::ranges::all_of(string, [](unsigned char byte) { return byte < 0x80; })) return lower_case(string);
  static const GLibFolding glib;
  using Owned = std::unique_ptr<gchar, void (*)(gpointer)>;
  // Unicode's canonical caseless match decomposes both before folding and after.
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): it is told the length.
  const Owned decomposed(glib.g_utf8_normalize(string.data(), std::ssize(string), G_NORMALIZE_NFD), glib.release);
  if (!decomposed) return lower_case(string);
  const Owned folded(glib.g_utf8_casefold(decomposed.get(), -1), glib.release);
  return Owned(glib.g_utf8_normalize(folded.get(), -1, G_NORMALIZE_NFD), glib.release).get();
}

}  // namespace offstage

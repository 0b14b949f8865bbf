#include "api/guard.hpp"

#include <array>
#include <string>
#include <utility>
#include <vector>

namespace offstage::api {

Error in_library_terms(const Error& error) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 6> phrases{{
      {"with --set, --vars or a column of --data", "in Variables::set or Variables::json"},
      {"with --missing-glyphs warn", "with LoadOptions::allow_missing_glyphs"},
      {"with --root", "with LoadOptions::root"},
      {"with --ccz-key", "as ccz_key"},
      {"--set: ", "Variables::set: "},
      {"--set ", "Variables::set "},
  }};
  std::vector<Diagnostic> diagnostics(error.diagnostics().begin(), error.diagnostics().end());
  for (Diagnostic& each : diagnostics) {
    for (const auto& [flag, member] : phrases) {
      const std::size_t start = each.message.rfind(flag, flag.starts_with("--") ? 0 : std::string::npos);
      if (start != std::string::npos) each.message.replace(start, flag.size(), member);
    }
  }
  return {error.fault(), std::move(diagnostics)};
}

}  // namespace offstage::api

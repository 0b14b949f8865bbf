#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "text/block.hpp"
#include "text/font/installed_fonts.hpp"
#include "text/shared_cache.hpp"

namespace offstage::text {

/// What stays warm from one scene to the next, for any number of threads. It does no work until it is asked.
class Typesetter {
 public:
  /// A thousand labels fit. A batch, whose texts are seldom seen again, fills whatever it is given.
  static constexpr std::size_t default_budget = std::size_t{4} << 20U;

  explicit Typesetter(std::size_t budget_bytes = default_budget) : blocks_(budget_bytes) {}

  std::shared_ptr<const Block> set(const Text& text, const Frame& frame);

  const Fonts& built_in_fonts();
  /// Listed again once their folders have changed.
  std::shared_ptr<const InstalledFonts> installed_fonts();
  /// Whether the installed fonts, if they were ever asked for, may have changed since this was last called.
  bool look_for_font_changes();

 private:
  void list_again_if_changed();

  SharedCache<Block> blocks_;
  std::mutex mutex_;
  std::optional<Fonts> built_in_;
  std::mutex listing_;
  std::shared_ptr<const InstalledFonts> installed_;
  bool has_listed_again_ = false;
};

}  // namespace offstage::text

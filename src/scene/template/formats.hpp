#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>

#include "scene/template/iso_date.hpp"

namespace offstage::scene {

/// Numbers, dates and letter case as a language writes them, through ICU, which is opened on first use. The machine's
/// locale and zone play no part. It keeps the formatters that it makes, and threads share it.
class Formats {
 public:
  enum class Case : std::uint8_t { upper, lower };

  /// `skeleton` is in ICU's syntax. Halves are rounded away from zero.
  std::string number(double value, const std::string& skeleton, const std::string& lang) const;
  /// `style` is `short`, `medium`, `long`, `full` or a CLDR pattern.
  std::string date(const IsoDate& date, const std::string& style, const std::string& lang) const;
  static std::string in_case(std::string_view text, Case wanted, const std::string& lang);

 private:
  /// The caller holds the mutex.
  template <class Open>
  void* formatter(const std::string& key, const Open& open) const;

  mutable std::mutex mutex_;
  mutable std::map<std::string, std::shared_ptr<void>> formatters_;
};

}  // namespace offstage::scene

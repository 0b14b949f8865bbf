#pragma once

#include <string>
#include <string_view>

#include "golden/results.hpp"
#include "spec/value.hpp"

/// The reports that hold no pictures. Each has a source file of its own.
namespace offstage::golden {

/// Each failure with its causes and the command that accepts it, the orphans, and a summary.
std::string terminal_report(const Results& results);

/// An object of counts, `orphans` and `tests`.
spec::Value json_report(const Results& results);
/// The counts alone.
spec::Value json_counts(const Results& results);
spec::Value json_of(const TestResult& test);
spec::Value json_of(const PixelRect& rect);
spec::Value json_of(PixelSize size);
/// Adds `ignored_pixels`, `regions`, `shift` and `rows` to an object, where they apply.
void add_breakdown(spec::Value& entry, const TestResult& test);

std::string junit_report(const Results& results);

/// Short enough for a comment on a pull request. It says what it leaves out.
std::string markdown_report(const Results& results);
/// Whether the text is such a report, of any release, with nothing added.
bool is_markdown_report(std::string_view text);

}  // namespace offstage::golden

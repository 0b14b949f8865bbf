#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "golden/results.hpp"

/// The words that every report uses. All are printable, and none is yet escaped for a report's own syntax.
namespace offstage::golden {

inline constexpr std::string_view orphan_phrase = "No test makes this golden any more. --prune deletes it";

std::string_view name_of(Status status);
std::string_view name_of(Change change);
std::string_view name_of(Cause::Kind kind);

/// Failed, missing, or an error.
bool is_trouble(const TestResult& test);

std::size_t count_of(Status status, const Results& results);

/// `2 failed, 1 missing, 40 passed, 1 orphan`
std::string summary_of(const Results& results);
bool is_summary(std::string_view text);

/// One line on what is wrong: how the pictures differ, why there is none, or the first error.
std::string headline_of(const TestResult& test);

/// `logo.png changed`
std::string sentence_of(const Cause& cause);

/// What lies behind the headline, a line each: the nodes, the causes and the note. Long lists are cut short.
std::vector<std::string> reasons_of(const TestResult& test);

/// A line for each diagnostic.
std::vector<std::string> lines_of(const Error& error);

}  // namespace offstage::golden

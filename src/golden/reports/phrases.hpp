#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "golden/results.hpp"

/// The words that every report uses. All are printable, and none is yet escaped for a report's own syntax.
namespace offstage::golden {

inline constexpr std::string_view orphan_phrase = "No test makes this golden any more. --prune deletes it";

/// In their enums' order.
inline constexpr std::array<std::string_view, 7> status_names{"passed", "failed", "missing", "updated",
                                                              "error",  "added",  "removed"};
inline constexpr std::array<std::string_view, 3> change_names{"changed", "added", "removed"};
inline constexpr std::array<std::string_view, 8> cause_names{"file",  "atlas_frame", "font",    "driver",
                                                             "scene", "program",     "library", "variable"};

std::string_view name_of(Status status);
std::string_view name_of(Change change);
std::string_view name_of(Cause::Kind kind);

/// For a picture that only one of two folders has.
std::string_view unpaired_note(bool has_expected);
/// The status as people read it: what only the second folder has is `new`, and not `missing`.
std::string_view label_of(const TestResult& test);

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

/// What lies behind the headline, a line each: an earlier name, the nodes, their keys, the causes and the note. Long
/// lists are cut short.
std::vector<std::string> reasons_of(const TestResult& test);

/// What moved, and where the pictures differ besides.
std::vector<std::string> lines_of(const image::Breakdown& breakdown);

/// A line for each diagnostic.
std::vector<std::string> lines_of(const Error& error);

}  // namespace offstage::golden

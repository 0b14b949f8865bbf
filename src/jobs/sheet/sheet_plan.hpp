#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "jobs/plan/survey.hpp"
#include "jobs/sheet/sheet.hpp"
#include "jobs/sheet/sheet_page.hpp"

namespace offstage::jobs {

inline constexpr std::string_view page_placeholder = "page";

struct SheetCell {
  std::int64_t subject = 0;
  std::int64_t frame = 0;
};

struct SheetPage {
  std::filesystem::path output;
  PageGrid grid;
  PageHeading heading;
  std::vector<SheetCell> cells;
  bool mixes_inputs = false;  ///< Whether its sheet shows more than one.
};

struct SheetPlan {
  std::vector<SheetPage> pages;
  std::vector<Diagnostic> warnings;
};

/// Shares out the frames of the subjects that have not failed. No two pages get one path, and none gets an input's.
SheetPlan plan_sheets(const Batch& batch, const Survey& survey, const SheetRequest& request, Findings& findings);

}  // namespace offstage::jobs

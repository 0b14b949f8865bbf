#pragma once

#include <chrono>
#include <string_view>

namespace offstage::scene {

/// A day and a time as they were written, and the zone that they were written in.
struct IsoDate {
  std::chrono::local_time<std::chrono::milliseconds> local;
  std::chrono::minutes ahead_of_utc{};
};

/// `2026-03-04` or `March 4, 2026`, perhaps with a time and a zone. With no zone it is in UTC.
/// Anything else is bad input.
IsoDate parse_iso_date(std::string_view text);

}  // namespace offstage::scene

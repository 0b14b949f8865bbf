#pragma once

#include <cstddef>
#include <limits>
#include <string>
#include <vector>

#include "golden/record/record.hpp"

namespace offstage::golden {

inline constexpr std::size_t no_node = std::numeric_limits<std::size_t>::max();

/// Which node of one record is which of another. Nodes go by their places in their record.
struct NodeMatch {
  std::vector<std::size_t> earlier;  ///< For each new node, the old one that it was, or `no_node`.
  std::vector<std::size_t> later;    ///< The other way.
  std::vector<bool> moved;           ///< For each new node, whether it has another parent, or left its turn.
};

/// Nodes are matched by id. Those with none, and the copies that `each` makes, are matched among their siblings: by
/// their item, then by what they hold, then by where they stand.
NodeMatch match_nodes(const Record& before, const Record& now);

/// Each node's id, or else `text "Tea" at line 8 for "tea"`. Where that would be another's too, its place in the tree
/// follows, such as `(/nodes/2/children/0)`.
std::vector<std::string> names_of(const std::vector<RecordedNode>& nodes);

}  // namespace offstage::golden

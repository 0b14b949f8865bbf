#pragma once

#include "base/error.hpp"
#include "draw/display_list.hpp"

namespace offstage::draw {

/// An item could not be drawn. Only the maker of the display list can put a name to its node.
class ItemError final : public Error {
 public:
  ItemError(const Error& cause, NodeIndex node) : Error(cause), node_(node) {}

  NodeIndex node() const { return node_; }

 private:
  NodeIndex node_;
};

}  // namespace offstage::draw

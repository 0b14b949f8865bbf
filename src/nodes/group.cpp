#include <optional>

#include "nodes/kinds.hpp"
#include "scene/layout/layout.hpp"
#include "scene/rare.hpp"

namespace offstage::nodes {

enum class Sort : std::uint8_t { y };

}  // namespace offstage::nodes

template <>
inline constexpr auto offstage::spec::names_of<offstage::nodes::Sort> = names("y");

namespace offstage::nodes {
namespace {

struct GroupNode final : scene::Content {
  std::optional<scene::AutoSize> size;
  scene::Rare<scene::Layout> arrangement;
  std::optional<Sort> sort;

  static const spec::FieldTable<GroupNode>& table() {
    static const spec::FieldTable<GroupNode> table(
        "Group node", "Draws only its children.",
        {spec::field<&GroupNode::size>("size", "Its box, for `anchor`, `clip`, passes and the children's shares")
             .at_least(0),
         spec::field<&GroupNode::arrangement>("layout", "Places the children in rows or columns"),
         spec::field<&GroupNode::sort>(
             "sort", "Draws children of equal `z` from the top of the screen down, by position, in every frame")});
    return table;
  }

  scene::Box box(const scene::Room& room) const override {
    if (!has_box() && !room.width && !room.height) return {};
    return scene::Box::of_size(room.size(size ? room.resolve(size->lengths) : Vec2{}));
  }
  void paint(scene::Painter& /*painter*/) const override {}
  const scene::Layout* layout() const override { return arrangement.get(); }
  scene::Sizing sizing() const override { return scene::sizing_of(size, layout() != nullptr); }
  std::optional<std::string> audit(const scene::Room& room) const override {
    return size && layout() == nullptr ? size->audit_empty(room) : std::nullopt;
  }
  bool is_group() const override { return true; }
  bool sorts_by_y() const override { return sort == Sort::y; }
  bool has_box() const override { return size || layout() != nullptr; }
};

}  // namespace

scene::NodeKind group_kind() { return scene::NodeKind::of<GroupNode>("group"); }

}  // namespace offstage::nodes

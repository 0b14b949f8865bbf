#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "scene/origin.hpp"
#include "scene/template/placeholders.hpp"

namespace offstage::scene {

/// Follows a template as it is bound, and tells which variables lie behind each node, through items and parameters.
class Provenance {
 public:
  /// A bound node has no `each` of its own, and the SceneReader passes over that key.
  static constexpr std::string_view note_key = "each";

  /// Unless it is on, it does nothing.
  Provenance(const Placeholders& placeholders, bool is_on) : placeholders_(placeholders), is_on_(is_on) {}

  /// Those that a value reads, without the nodes that it holds.
  std::vector<std::string> variables_in(const spec::Value& written) const;

  void enter_each(const spec::Value& each);
  void leave_each();
  void enter_definition(const spec::Value& use, const spec::Value& definition);
  void leave_definition();

  /// The bound copy of a `written` node, with a note for the Tracer. `item` is null unless `each` made the copy.
  spec::Value noted(spec::Value bound, const spec::Value& written, const data::Datum* item) const;
  static void read_note(const spec::Value& note, Origin& origin);

 private:
  void gather(const spec::Value& written, NameSet& names) const;
  void gather(const Expression& expression, NameSet& names) const;

  const Placeholders& placeholders_;
  bool is_on_;
  std::vector<NameSet> lists_;                               ///< Behind each open `each`.
  std::vector<std::map<std::string_view, NameSet>> params_;  ///< Behind those of each open definition.
};

}  // namespace offstage::scene

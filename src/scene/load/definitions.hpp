#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "scene/catalogue.hpp"

namespace offstage::scene {

/// An object of the user's own names, which is read before the scene is.
struct NamedValues {};

/// The keys of a `use` node.
struct Use {
  static constexpr std::string_view type = "use";

  std::string def;
  NamedValues with;  ///< Binding settles it.

  static bool is(const spec::Value& value);
  static const spec::FieldTable<Use>& table();
};

/// A scene's `defs`, surveyed before any is expanded.
class Definitions {
 public:
  /// Cycles fail. A scene that would expand past a limit is thrown out at once.
  Definitions(spec::Reader& reader, const spec::Value& scene, const Catalogue& catalogue);

  /// The node that the string `name` defines. Null for one in a cycle, and for an unknown name, which fails.
  const spec::Value* find(const spec::Value& name) const;

 private:
  struct Weight {
    double nodes = 0;
    double values = 0;
    int depth = 0;
  };
  struct Definition {
    enum class State : std::uint8_t { unweighed, being_weighed, weighed };

    const spec::Value* node;
    State state = State::unweighed;
    bool in_cycle = false;
    Weight weight;
  };

  Weight weigh(const spec::Value& value, int depth);
  Weight weigh_use(const spec::Value& name, int depth);
  Weight weigh_definition(std::string_view name, int depth);
  [[noreturn]] void refuse(const spec::Value& value, std::string message) const;

  spec::Reader& reader_;
  const Catalogue& catalogue_;
  std::unordered_map<std::string_view, Definition> definitions_;
  std::vector<std::string_view> names_;
  std::vector<std::string_view> being_weighed_;
};

/// The `defs` key. Reading it keeps nothing, but finds the mistakes in what no `use` draws.
struct CheckedDefinitions {};

}  // namespace offstage::scene

template <>
struct offstage::spec::Codec<offstage::scene::CheckedDefinitions> {
  static void read(Reader& reader, const Value& value, const Range& range, scene::CheckedDefinitions& result);
  static Form form(Schema& schema, const Range& range);
};

template <>
struct offstage::spec::Codec<offstage::scene::NamedValues> {
  static void read(Reader& /*reader*/, const Value& /*value*/, const Range& /*range*/, scene::NamedValues& /*result*/) {
  }
  static Form form(Schema& /*schema*/, const Range& /*range*/) { return map_form({true, "value"}); }
};

#include <algorithm>
#include <cmath>

#include "api/access.hpp"
#include "base/limits.hpp"
#include "base/strings/spelling.hpp"
#include "cli/args/command.hpp"
#include "cli/args/shared_flags.hpp"
#include "cli/session.hpp"
#include "jobs/plan/findings.hpp"
#include "scene/evaluate/evaluate.hpp"
#include "scene/evaluate/inspect.hpp"
#include "spec/json.hpp"

namespace offstage::cli {
namespace {

struct PixelPlace {
  int x = 0;
  int y = 0;
};

std::optional<PixelPlace> read_pixel(const Arguments& arguments) {
  const std::optional<std::string> value = arguments.text("--pixel");
  if (!value) return std::nullopt;
  constexpr std::string_view form = "x,y in whole pixels from the top-left";
  const std::vector<std::int64_t> numbers = whole_numbers("--pixel", *value, ',', limits::side, form);
  if (numbers.size() != 2) throw bad_value("--pixel", *value, fmt::format("expected {}", form));
  return PixelPlace{static_cast<int>(numbers[0]), static_cast<int>(numbers[1])};
}

/// To a thousandth of a pixel, which hides the rounding error of a rotation. Adding 0 turns -0 into 0.
double rounded(double pixels) { return std::round(pixels * 1000) / 1000 + 0.0; }

spec::Value bounds_as_json(const Rect& bounds) {
  return spec::Value::array(
      {rounded(bounds.left), rounded(bounds.top), rounded(bounds.width()), rounded(bounds.height())});
}

spec::Value node_as_json(const scene::NodeReport& node) {
  spec::Value object = spec::Value::object({{"id", node.id.empty() ? spec::Value() : spec::Value(node.id)},
                                            {"type", node.type},
                                            {"depth", node.depth},
                                            {"visible", node.visible},
                                            {"bounds", bounds_as_json(node.bounds)}});
  if (!node.text) return object;
  spec::Value lines = spec::Value::array();
  for (const scene::TextReport::Line& line : node.text->lines) {
    lines.push(spec::Value::object(
        {{"text", line.text}, {"bounds", bounds_as_json(line.bounds)}, {"baseline", rounded(line.baseline)}}));
  }
  object.set("text", node.text->text);
  object.set("font_size", rounded(node.text->font_size));
  object.set("lines", std::move(lines));
  return object;
}

void describe_nodes(const std::vector<scene::NodeReport>& nodes, Reply& reply) {
  spec::Value list = spec::Value::array();
  for (const scene::NodeReport& node : nodes) {
    if (reply.as_json) {
      list.push(node_as_json(node));
    } else {
      reply.text += fmt::format("{:{}}{}{}  {} x {} at {}, {}{}\n", "", 2 * (node.depth + 1), node.type,
                                node.id.empty() ? "" : " " + in_quotes(node.id), rounded(node.bounds.width()),
                                rounded(node.bounds.height()), rounded(node.bounds.left), rounded(node.bounds.top),
                                node.visible ? "" : "  hidden");
    }
  }
  reply.report.set("nodes", std::move(list));
}

void describe_pixel(const Picture& picture, PixelPlace place, Reply& reply) {
  const std::array<std::uint8_t, 4> pixel = picture.pixel(place.x, place.y);
  const auto [red, green, blue, alpha] = std::array<int, 4>{pixel[0], pixel[1], pixel[2], pixel[3]};
  reply.report.set("pixel", spec::Value::array({red, green, blue, alpha}));
  reply.text += fmt::format("pixel {0},{1}  #{2:02x}{3:02x}{4:02x}{5:02x}  [{2}, {3}, {4}, {5}]\n", place.x, place.y,
                            red, green, blue, alpha);
}

void describe_scene(const Scene& handle, std::int64_t frame, const Arguments& arguments, Session& session) {
  const scene::Scene& scene = api::Access::inside(handle);
  const scene::View view = read_view(arguments);
  const std::optional<PixelPlace> pixel = read_pixel(arguments);
  scene::check_view(scene, view);
  const PixelSize size = scene::output_size(scene, view);
  if (pixel && (pixel->x >= size.width || pixel->y >= size.height)) {
    throw bad_input("--pixel {},{} is outside the picture, which is {} x {}", pixel->x, pixel->y, size.width,
                    size.height);
  }
  Reply& reply = session.reply();
  reply.report.set("size", spec::Value::array({size.width, size.height}));
  reply.report.set("frame", frame);
  const std::string subject = view.texture ? "texture " + in_quotes(*view.texture) : "scene";
  reply.text += fmt::format("{}  {} x {}, frame {}\n", subject, size.width, size.height, frame);
  describe_nodes(scene::inspect(scene, frame, view), reply);
  if (!pixel) return;
  const Renderer renderer = api::Access::handle(session.workers(arguments));
  describe_pixel(renderer.render(handle, {frame, view.scale, view.only, view.excluded, view.texture}), *pixel, reply);
}

/// Lists an atlas's frames, and returns the number of the one that `--sprite` names, with or without its ending.
std::int64_t describe_atlas(const assets::Atlas& atlas, const Arguments& arguments, Reply& reply) {
  std::vector<std::string_view> names;
  for (const assets::AtlasFrame& frame : atlas.frames()) names.emplace_back(frame.name);
  const std::string wanted = arguments.text("--sprite").value_or(std::string(names.front()));
  auto chosen = std::ranges::find(names, wanted);
  if (chosen == names.end()) chosen = std::ranges::find(names, wanted, jobs::sprite_name);
  if (chosen == names.end()) {
    throw bad_value("--sprite", wanted, "the atlas has no such frame" + spelling_hint(wanted, names));
  }
  reply.report.set("sprite", *chosen);
  reply.report.set("sprites", spec::Value::array({names.begin(), names.end()}));
  if (!arguments.has("--sprite")) {
    reply.text = fmt::format("atlas  {}\n", counted(names.size(), "frame"));
    for (const assets::AtlasFrame& frame : atlas.frames()) {
      reply.text += fmt::format("  {}  {} x {}\n", spec::write_json(frame.name), frame.size.width, frame.size.height);
    }
  }
  reply.text += fmt::format("sprite {}\n", spec::write_json(*chosen));
  return chosen - names.begin();
}

std::int64_t chosen_subject(const jobs::Batch& batch, const Arguments& arguments, Reply& reply) {
  const jobs::Input& input = batch.inputs().front();
  const bool is_atlas = input.kind == jobs::InputKind::atlas;
  const std::int64_t rows = is_atlas ? 1 : batch.size();
  const std::int64_t row = arguments.integer("--row", 1, limits::results).value_or(1);
  if (row > rows) throw bad_input("--row {} is past the last row, which is {}", row, rows);
  if (is_atlas) return describe_atlas(*input.atlas.atlas, arguments, reply);
  if (arguments.has("--sprite"))
    throw bad_input("--sprite picks a frame of an atlas, and this is none").at(input.place());
  return row - 1;
}

void run_inspect(const Arguments& arguments, Session& session) {
  if (read_pixel(arguments)) session.workers(arguments).warm_up();
  const jobs::FrameChoice moment = read_frames(arguments).value_or(jobs::UsualFrame{});
  jobs::Loader& loader = session.loader(arguments);
  const jobs::Batch batch({jobs::find_input(arguments.operands().front(), loader)}, read_variables(arguments), loader);
  const std::int64_t subject = chosen_subject(batch, arguments, session.reply());

  jobs::Findings findings(batch, arguments.has("--strict"));
  findings.warn_of_run(batch.check_names());
  try {
    const Scene scene = api::Access::handle(batch.load(batch[subject]));
    findings.warn(subject, scene.warnings());
    describe_scene(scene, batch.frames_of(batch[subject], api::Access::inside(scene), moment).first, arguments,
                   session);
  } catch (const Error& error) {
    findings.fail(subject, error);
  }
  session.reply().warnings = findings.warnings();
  if (const std::optional<Error> error = findings.error()) throw Error(*error);
}

}  // namespace

Command inspect_command() {
  const Flag pixel{"--pixel", "X,Y", "Draw the frame and read one pixel, counted from the top-left"};
  const Flag row{"--row", "N", "The row of --data, counted from 1. Default: the first"};
  const Flag sprite{"--sprite", "NAME", "The frame of an atlas. Default: the first"};
  return {.name = "inspect",
          .summary = "Show a scene's tree, with each node's bounds in output pixels, or an atlas's frames",
          .operands = {"SCENE"},
          .flags = flags_of({{pixel}, moment_flags(), view_flags(), loading_flags(), {row, sprite}, renderer_flags()}),
          .examples = {{"Where everything is after a second", "offstage inspect scenes/water.json --time 1"},
                       {"The colour of one pixel", "offstage inspect scenes/hello.json --pixel 10,20 --json"}},
          .report_lists = {"nodes"},
          .run = run_inspect};
}

}  // namespace offstage::cli

#include <cmath>

#include "base/limits.hpp"
#include "base/spelling.hpp"
#include "cli/command.hpp"
#include "cli/session.hpp"
#include "cli/shared_flags.hpp"
#include "image/alpha.hpp"
#include "jobs/findings.hpp"
#include "jobs/painter.hpp"
#include "scene/inspect.hpp"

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

/// To a thousandth of a pixel, which hides the dust that a turn leaves. Adding 0 turns -0 into 0.
double tidy(double pixels) { return std::round(pixels * 1000) / 1000 + 0.0; }

void describe_nodes(const std::vector<scene::NodeReport>& nodes, Reply& reply) {
  spec::Value list = spec::Value::array();
  for (const scene::NodeReport& node : nodes) {
    const double x = tidy(node.bounds.left);
    const double y = tidy(node.bounds.top);
    const double width = tidy(node.bounds.width());
    const double height = tidy(node.bounds.height());
    if (reply.as_json) {
      list.push(spec::Value::object({{"id", node.id.empty() ? spec::Value() : spec::Value(node.id)},
                                     {"type", node.type},
                                     {"depth", node.depth},
                                     {"visible", node.visible},
                                     {"bounds", spec::Value::array({x, y, width, height})}}));
    } else {
      reply.text += fmt::format("{:{}}{}{}  {} x {} at {}, {}{}\n", "", 2 * (node.depth + 1), node.type,
                                node.id.empty() ? "" : " " + in_quotes(node.id), width, height, x, y,
                                node.visible ? "" : "  hidden");
    }
  }
  reply.report.set("nodes", std::move(list));
}

void describe_pixel(const image::Bitmap& bitmap, PixelPlace place, Reply& reply) {
  image::Rgba8 pixel = bitmap.row(place.y)[static_cast<std::size_t>(place.x)];
  image::unpremultiply({&pixel, 1});
  const int red = pixel.red;
  const int green = pixel.green;
  const int blue = pixel.blue;
  const int alpha = pixel.alpha;
  reply.report.set("pixel", spec::Value::array({red, green, blue, alpha}));
  reply.text += fmt::format("pixel {0},{1}  #{2:02x}{3:02x}{4:02x}{5:02x}  [{2}, {3}, {4}, {5}]\n", place.x, place.y,
                            red, green, blue, alpha);
}

void describe_scene(const scene::Scene& scene, const Arguments& arguments, Session& session) {
  const jobs::FrameChoice moment = read_frames(arguments).value_or(jobs::FrameRange::only(0));
  const scene::View view = read_view(arguments);
  const std::optional<PixelPlace> pixel = read_pixel(arguments);
  scene::check_view(scene, view);
  const std::int64_t frame = jobs::chosen_frames(moment, scene.fps, scene.frame_count()).first;
  const PixelSize size = scene::output_size(scene, view);
  if (pixel && (pixel->x >= size.width || pixel->y >= size.height)) {
    throw bad_input("--pixel {},{} is outside the picture, which is {} x {}", pixel->x, pixel->y, size.width,
                    size.height);
  }
  Reply& reply = session.reply();
  reply.report.set("size", spec::Value::array({size.width, size.height}));
  reply.report.set("frame", frame);
  const std::string subject = view.texture ? "texture " + in_quotes(*view.texture) : "scene";
  reply.text = fmt::format("{}  {} x {}, frame {}\n", subject, size.width, size.height, frame);
  describe_nodes(scene::inspect(scene, frame, view), reply);
  if (!pixel) return;
  session.workers(arguments, Workload::one_picture).run_one([&](jobs::Painter& painter) {
    describe_pixel(painter.paint(scene, frame, view), *pixel, reply);
  });
}

void run_inspect(const Arguments& arguments, Session& session) {
  if (read_pixel(arguments)) session.workers(arguments, Workload::one_picture).warm_up();
  const jobs::Batch batch({{arguments.operands().front()}}, read_variables(arguments), session.loader(arguments));
  const std::int64_t row = arguments.integer("--row", 1, limits::results).value_or(1) - 1;
  if (row >= batch.size()) throw bad_input("--row {} is past the last row, which is {}", row + 1, batch.size());

  jobs::Findings findings(batch, arguments.has("--strict"));
  findings.warn_of_run(batch.check_names());
  try {
    const scene::Scene scene = batch.load(batch[row]);
    findings.warn(row, scene.warnings);
    describe_scene(scene, arguments, session);
  } catch (const Error& error) {
    findings.fail(row, error);
  }
  session.reply().warnings = findings.warnings();
  if (const std::optional<Error> error = findings.error()) throw Error(*error);
}

}  // namespace

Command inspect_command() {
  const Flag pixel{"--pixel", "X,Y", "Draw the frame and read one pixel, counted from the top-left"};
  const Flag row{"--row", "N", "The row of --data, counted from 1. Default: the first"};
  return {.name = "inspect",
          .summary = "Show a scene's tree, with each node's bounds in output pixels",
          .operands = {"SCENE"},
          .flags = flags_of({{pixel}, moment_flags(), view_flags(), loading_flags(), {row}, gl_flags()}),
          .examples = {{"Where everything is after a second", "offstage inspect scenes/water.json --time 1"},
                       {"The colour of one pixel", "offstage inspect scenes/hello.json --pixel 10,20 --json"}},
          .report_lists = {"nodes"},
          .run = run_inspect};
}

}  // namespace offstage::cli

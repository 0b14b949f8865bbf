#include "cli/output/stats_report.hpp"

#include <cmath>
#include <cstdint>
#include <ctime>
#include <fstream>
#include <string>

#include "assets/cache.hpp"
#include "base/io/standard_streams.hpp"
#include "base/strings/printable.hpp"
#include "base/strings/spelling.hpp"
#include "scene/template/template.hpp"

namespace offstage::cli {
namespace {

using jobs::Stats;

constexpr std::size_t max_nodes = 10;

double milliseconds(Stats::Seconds time) { return std::round(time.count() * 1e6) / 1e3; }

/// `getrusage` would count the memory of whatever started the program. 0 if the kernel does not say.
std::int64_t peak_bytes() {
  std::ifstream status("/proc/self/status");
  std::int64_t kibibytes = 0;
  for (std::string word; status >> word;) {
    if (word == "VmHWM:") status >> kibibytes;
  }
  return kibibytes * 1024;
}

/// Just the file, for a scene that the program made to show it, or if it has changed beyond reading.
Place place_of(const Stats::Node& node, jobs::Loader& loader) {
  if (node.offset == 0) return {.file = node.file};
  try {
    const auto source = loader.template_of(node.file == input_label("-") ? "-" : node.file);
    const spec::Document& document = source->document();
    if (!document.text_from(node.offset).empty()) return document.locate({{node.offset, ""}}).front().place;
  } catch (const Error&) {
    return {.file = node.file};
  }
  return {.file = node.file};
}

spec::Value node_json(const Stats::Node& node, const Place& place) {
  spec::Value entry = spec::Value::object({{"type", node.type}});
  if (!node.id.empty()) entry.set("id", node.id);
  entry.set("file", place.file);
  if (place.line > 0) {
    entry.set("line", place.line);
    entry.set("column", place.column);
    entry.set("pointer", place.pointer);
  }
  entry.set("ms", milliseconds(node.time));
  entry.set("pixels", std::round(node.pixels));
  return entry;
}

std::string node_line(const Stats::Node& node, const Place& place) {
  const std::string where =
      place.line > 0 ? fmt::format("{}:{}:{} {}", place.file, place.line, place.column, place.pointer) : place.file;
  const std::string what = fmt::format("{}{}{}", node.type, node.id.empty() ? "" : " ",
                                       node.id.empty() ? std::string() : in_quotes(node.id));
  return fmt::format("  {:10.1f} ms {:12.0f} px  {}  {}\n", milliseconds(node.time), node.pixels, printable(what),
                     printable(where));
}

}  // namespace

void report_stats(const Stats& stats, jobs::Loader& loader, Reply& reply) {
  const Stats::Totals totals = stats.totals();
  const double wall = milliseconds(stats.elapsed());
  const double cpu_time = milliseconds(Stats::Seconds(static_cast<double>(std::clock()) / CLOCKS_PER_SEC));
  const std::int64_t peak = peak_bytes();
  const std::int64_t bitmaps = loader.library().pixels()->fills();
  std::string text = fmt::format(
      "time: {:.1f} ms; processor time: {:.1f} ms; peak memory: {:.0f} MB\n"
      "frames drawn: {}; draw calls: {}; layers: {}; bitmaps decoded or resized: {}\nstages, summed over the jobs:\n",
      wall, cpu_time, static_cast<double>(peak) / 1e6, totals.frames, totals.draw_calls, totals.layers, bitmaps);

  spec::Value stages = spec::Value::object();
  for (std::size_t i = 0; i < totals.stages.size(); ++i) {
    const double time = milliseconds(totals.stages[i]);
    stages.set(Stats::stage_names[i], time);
    if (time > 0) text += fmt::format("  {:10.1f} ms  {}\n", time, Stats::stage_names[i]);
  }
  spec::Value nodes = spec::Value::array();
  for (const Stats::Node& node : stats.costliest_nodes(max_nodes)) {
    if (nodes.items().empty()) text += "costliest nodes, without their children:\n";
    const Place place = place_of(node, loader);
    nodes.push(node_json(node, place));
    text += node_line(node, place);
  }

  reply.notes = std::move(text);
  reply.report.set("stats", spec::Value::object({{"ms", wall},
                                                 {"processor_ms", cpu_time},
                                                 {"peak_bytes", peak},
                                                 {"frames", totals.frames},
                                                 {"draw_calls", totals.draw_calls},
                                                 {"layers", totals.layers},
                                                 {"bitmaps_made", bitmaps},
                                                 {"stages", std::move(stages)},
                                                 {"nodes", std::move(nodes)}}));
}

}  // namespace offstage::cli
